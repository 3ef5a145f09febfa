package dev.boostyard.engine.internal.binning;

import java.util.Arrays;

/**
 * What a slot of a histogram holds, and where. A histogram is one {@code long[]}, with the slots of
 * a {@link BinLayout} in order. Each slot holds the fixed-point sums of the rows in its bin:
 *
 * <pre>
 *   index    0   1   2   3   4   5   6   7
 *          | g   h | g   h | g   h | g   h | …     g: gradient sum, h: hessian sum
 *   slot       0       1       2       3
 *          |------ column 0 -------|-- column 1 …
 * </pre>
 *
 * <p>The rows' <i>gradient pairs</i> are laid out alike, with a row in place of a slot, so that one
 * vector addition adds a row to a slot. The GPU uses the same bytes: see {@code layout.cuh}.
 *
 * <p>Innermost loops use the constants and not the methods, which would take from the JIT's budget
 * for inlining.
 */
public final class HistogramLayout {
  /** The longs in a slot. */
  public static final int STRIDE = 2;

  /** Where the gradient sum lies within its slot. */
  public static final int GRADIENT = 0;

  /** Where the hessian sum lies within its slot. */
  public static final int HESSIAN = 1;

  public static final int SLOT_BYTES = STRIDE * Long.BYTES;

  /** Keeps a histogram well within the size of one array. */
  public static final int MOST_SLOTS = (1 << 29) / STRIDE;

  private static final long[] ZEROS = new long[STRIDE * 512];

  private HistogramLayout() {}

  /** The index at which a slot starts. */
  public static int offset(int slot) {
    return STRIDE * slot;
  }

  /** How many longs this many slots, or gradient pairs, take. */
  public static int length(int slots) {
    return Math.multiplyExact(STRIDE, slots);
  }

  public static long gradient(long[] histogram, int slot) {
    return histogram[STRIDE * slot + GRADIENT];
  }

  public static long hessian(long[] histogram, int slot) {
    return histogram[STRIDE * slot + HESSIAN];
  }

  public static void add(long[] histogram, int slot, long gradient, long hessian) {
    histogram[STRIDE * slot + GRADIENT] += gradient;
    histogram[STRIDE * slot + HESSIAN] += hessian;
  }

  public static void set(long[] histogram, int slot, long gradient, long hessian) {
    histogram[STRIDE * slot + GRADIENT] = gradient;
    histogram[STRIDE * slot + HESSIAN] = hessian;
  }

  /** Zeroes slots {@code from} to {@code to - 1}. */
  public static void clear(long[] histogram, int from, int to) {
    if (length(to - from) <= ZEROS.length) {
      // Copying is in SIMD from the first call on, and filling only once it has been optimised.
      System.arraycopy(ZEROS, 0, histogram, offset(from), length(to - from));
    } else {
      Arrays.fill(histogram, offset(from), offset(to), 0);
    }
  }
}
