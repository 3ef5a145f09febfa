package dev.boostyard.engine.internal.math;

import java.util.Arrays;

/** Floats as ints that order the same way, and a linear-time sort for them. */
public final class FloatKeys {
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
  private static final int TOP = 2;

  /** Below this, clearing the radix sort's counters costs more than comparing. */
  private static final int FEW = 512;

  /** So many, such as a column's categories, are sorted sooner than Java's sort is compiled. */
  private static final int MOST_INSERTED = 48;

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
    // The top digit goes first. That leaves parts which fit the cache while the others sort them.
    int[] ends = new int[1 << DIGIT_BITS];
    distribute(entries, 0, size, spare, 0, TOP, ends);
    int[] counts = new int[1 << DIGIT_BITS];
    int start = 0;
    for (int end : ends) {
      if (end - start < FEW) {
        Arrays.sort(spare, start, end);
      } else {
        distribute(spare, start, end - start, entries, 0, 0, counts);
        distribute(entries, 0, end - start, spare, start, 1, counts);
      }
      start = end;
    }
    return spare;
  }

  /**
   * Copies entries in the order of one digit, and leaves in {@code ends} where each digit's end.
   */
  private static void distribute(
      long[] from, int first, int size, long[] to, int at, int place, int[] ends) {
    Arrays.fill(ends, 0);
    for (int i = first; i < first + size; i++) {
      ends[digit(from[i], place)]++;
    }
    for (int digit = 0, start = at; digit <= DIGIT_MASK; digit++) {
      int count = ends[digit];
      ends[digit] = start;
      start += count;
    }
    scatter(from, first, first + size, to, place, ends);
  }

  private static void scatter(long[] from, int first, int end, long[] to, int place, int[] next) {
    for (int i = first; i < end; i++) {
      long entry = from[i];
      to[next[digit(entry, place)]++] = entry;
    }
  }

  /** Digit 1 overlaps the top one by a bit, which is constant where it is used. */
  private static int digit(long entry, int place) {
    int shift = place == TOP ? Long.SIZE - DIGIT_BITS : Integer.SIZE + place * DIGIT_BITS;
    return (int) ((entry ^ Long.MIN_VALUE) >>> shift) & DIGIT_MASK;
  }

  /** Puts an entry in its place among the first {@code size}, which are sorted. */
  public static void insert(long entry, long[] entries, int size) {
    int at = size;
    for (; at != 0 && entries[at - 1] > entry; at--) {
      entries[at] = entries[at - 1];
    }
    entries[at] = entry;
  }

  /** Positions 0 to {@code size - 1} of {@code values[from…]} by falling value; ties keep order. */
  public static int[] descendingOrder(float[] values, int from, int size) {
    long[] entries = new long[size];
    for (int i = 0; i < size; i++) {
      long entry = pack(~key(values[from + i]), i);
      if (size <= MOST_INSERTED) {
        insert(entry, entries, i);
      } else {
        entries[i] = entry;
      }
    }
    long[] sorted =
        size <= MOST_INSERTED
            ? entries
            : sort(entries, size, size < FEW ? entries : new long[size]);
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      order[i] = positionOf(sorted[i]);
    }
    return order;
  }
}
