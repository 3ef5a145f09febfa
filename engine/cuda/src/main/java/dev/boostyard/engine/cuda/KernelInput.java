package dev.boostyard.engine.cuda;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The small tables of one step, such as a level's splits, laid out as the kernels' structs so that
 * one copy uploads them all.
 */
final class KernelInput {
  private int[] words = new int[256];
  private int size;

  /** Starts a table, aligned for any struct, and returns its offset in bytes. */
  long table() {
    zeros(-size & 3);
    return (long) size * Integer.BYTES;
  }

  /** Adds a whole table, and returns its offset in bytes. */
  long table(int[] values) {
    long offset = table();
    ints(values);
    return offset;
  }

  KernelInput ints(int... values) {
    zeros(values.length);
    System.arraycopy(values, 0, words, size - values.length, values.length);
    return this;
  }

  KernelInput longValue(long value) {
    return ints((int) value, (int) (value >>> 32));
  }

  KernelInput floatValue(float value) {
    return ints(Float.floatToRawIntBits(value));
  }

  KernelInput zeros(int count) {
    size += count;
    if (size > words.length) {
      words = Arrays.copyOf(words, Math.max(size, 2 * words.length));
    }
    return this;
  }

  MemorySegment contents() {
    return MemorySegment.ofArray(words).asSlice(0, (long) size * Integer.BYTES);
  }
}
