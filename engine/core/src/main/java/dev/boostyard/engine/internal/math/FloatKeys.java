package dev.boostyard.engine.internal.math;

import java.util.Arrays;

/** Floats as ints that order the same way, and a linear-time sort for them. */
public final class FloatKeys {
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
  private static final int PASSES = 3;

  /** Below this, clearing the radix sort's counters costs more than comparing. */
  private static final int FEW = 512;

  private FloatKeys() {}

  /** Both zeros get the key of 0. Not for NaN. */
  public static int key(float value) {
    return flip(Float.floatToRawIntBits(value + 0f));
  }

  public static float value(int key) {
    return Float.intBitsToFloat(flip(key));
  }

  private static int flip(int bits) {
    return bits ^ ((bits >> 31) >>> 1);
  }

  /** A key with a position, which is not negative, to carry through a sort. */
  public static long pack(int key, int position) {
    return (long) key << 32 | position;
  }

  public static int keyOf(long packed) {
    return (int) (packed >> 32);
  }

  public static int positionOf(long packed) {
    return (int) packed;
  }

  /**
   * Sorts the first {@code size} packed entries, whose positions ascend, by key and then position.
   *
   * @return {@code entries} or {@code spare}, whichever holds the result
   */
  public static long[] sort(long[] entries, int size, long[] spare) {
    if (size < FEW) {
      Arrays.sort(entries, 0, size);
      return entries;
    }
    int[] counts = new int[PASSES << DIGIT_BITS];
    for (int i = 0; i < size; i++) {
      long entry = entries[i];
      counts[digit(entry, 0)]++;
      counts[(1 << DIGIT_BITS) + digit(entry, 1)]++;
      counts[(2 << DIGIT_BITS) + digit(entry, 2)]++;
    }
    long[] from = entries;
    long[] to = spare;
    for (int pass = 0; pass < PASSES; pass++) {
      int base = pass << DIGIT_BITS;
      if (counts[base + digit(from[0], pass)] == size) {
        continue; // Common for small integers, whose low bits are all 0.
      }
      for (int digit = 0, start = 0; digit <= DIGIT_MASK; digit++) {
        int count = counts[base + digit];
        counts[base + digit] = start;
        start += count;
      }
      scatter(from, to, size, counts, pass);
      long[] sorted = to;
      to = from;
      from = sorted;
    }
    return from;
  }

  private static void scatter(long[] from, long[] to, int size, int[] starts, int pass) {
    int base = pass << DIGIT_BITS;
    for (int i = 0; i < size; i++) {
      long entry = from[i];
      to[starts[base + digit(entry, pass)]++] = entry;
    }
  }

  private static int digit(long entry, int pass) {
    return (int) ((entry ^ Long.MIN_VALUE) >>> (32 + pass * DIGIT_BITS)) & DIGIT_MASK;
  }

  /** Positions 0 to {@code size - 1} of {@code values[from…]} by falling value; ties keep order. */
  public static int[] descendingOrder(float[] values, int from, int size) {
    long[] entries = new long[size];
    for (int i = 0; i < size; i++) {
      entries[i] = pack(~key(values[from + i]), i);
    }
    long[] sorted = sort(entries, size, size < FEW ? entries : new long[size]);
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      order[i] = positionOf(sorted[i]);
    }
    return order;
  }
}
