package dev.boostyard.engine.internal.math;

/**
 * A power-of-two scale that turns floats into integers, whose sums are the same in any order.
 *
 * @param scale units per 1.0
 * @param unit the value of one unit
 */
public record FixedPoint(double scale, double unit) {
  /** Below 2^51, adding {@link PortableMath#ROUNDER} converts to an integer, also in SIMD lanes. */
  private static final int MOST_BITS = 50;

  private static final long ROUNDER_BITS = Double.doubleToRawLongBits(PortableMath.ROUNDER);

  /** The finest scale at which {@code count} values of up to {@code largest} sum within 2^62. */
  public static FixedPoint covering(float largest, long count) {
    int countBits = Long.SIZE - Long.numberOfLeadingZeros(count);
    int exponent = Math.min(MOST_BITS, 62 - countBits) - (Math.getExponent(largest) + 1);
    return new FixedPoint(Math.scalb(1.0, exponent), Math.scalb(1.0, -exponent));
  }

  /** Rounds to the nearest unit, ties to even. */
  public long round(float value) {
    return finishRounding(value * scale + PortableMath.ROUNDER);
  }

  /**
   * The first half of {@link #round} for many values, in a loop that suits SIMD. One at a time,
   * each conversion to a double would wait for the one before.
   */
  public void startRounding(float[] values, int from, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = values[from + i] * scale + PortableMath.ROUNDER;
    }
  }

  public static long finishRounding(double started) {
    return Double.doubleToRawLongBits(started) - ROUNDER_BITS;
  }

  /** For values that are not negative: a positive one never becomes 0. */
  public long roundKeepingPositive(float value) {
    return vanishes(value) ? 1 : round(value);
  }

  /** Whether a value is positive, and would be rounded to 0. */
  public boolean vanishes(float value) {
    // One rare test: asking for 0 first would mispredict on the rows that a sample leaves out.
    int halfUnit = Float.floatToRawIntBits((float) (unit / 2));
    return Integer.compareUnsigned(Float.floatToRawIntBits(value) - 1, halfUnit) < 0;
  }

  public double toDouble(long units) {
    return (double) units * unit;
  }
}
