package dev.boostyard.engine.internal.math;

import dev.boostyard.engine.internal.support.VectorApi;

/**
 * The arithmetic that every row costs in every round. Both implementations give the same bits.
 * Counts are multiples of {@link #LANES}.
 */
interface MathKernels {
  /** The most doubles in a vector. */
  int LANES = 8;

  /**
   * The sums of the bits of {@code value + coarse}, and of what that left out plus {@code fine}.
   *
   * @param isExact whether the second addition left nothing out
   */
  record Pieces(long highs, long lows, boolean isExact) {}

  /** The Vector API where it is fast, else plain loops. */
  static MathKernels best() {
    return VectorApi.isFast() && Fma.IN_HARDWARE ? new VectorMath() : new PlainMath();
  }

  static int padded(int count) {
    return (count + LANES - 1) & -LANES;
  }

  /** Replaces floats with what rounds to {@link PortableMath#exp(float)}. */
  void exp(double[] values, int count);

  /**
   * Replaces values, which are NaN or else finite and normal, with {@link
   * PortableMath#log(double)}.
   */
  void log(double[] values, int count);

  /** The largest {@link Math#getExponent}. */
  int largestExponent(double[] values, int count);

  Pieces sumPieces(double[] values, int count, double coarse, double fine);
}
