package dev.boostyard.engine.internal.math;

/** The fallback, and the definition of what {@link VectorMath} must compute. */
final class PlainMath implements MathKernels {
  @Override
  public void exp(double[] values, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = PortableMath.exp((float) values[i]);
    }
  }

  @Override
  public void log(double[] values, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = PortableMath.log(values[i]);
    }
  }

  @Override
  public int largestExponent(double[] values, int count) {
    long largest = 0;
    for (int i = 0; i < count; i++) {
      largest = Math.max(largest, Double.doubleToRawLongBits(values[i]) & Long.MAX_VALUE);
    }
    return Math.getExponent(Double.longBitsToDouble(largest));
  }

  @Override
  public Pieces sumPieces(double[] values, int count, double coarse, double fine) {
    long highs = 0;
    long lows = 0;
    long leftOver = 0;
    for (int i = 0; i < count; i++) {
      double high = values[i] + coarse;
      double rest = values[i] - (high - coarse);
      double low = rest + fine;
      highs += Double.doubleToRawLongBits(high);
      lows += Double.doubleToRawLongBits(low);
      leftOver |= Double.doubleToRawLongBits(rest - (low - fine));
    }
    return new Pieces(highs, lows, (leftOver & Long.MAX_VALUE) == 0);
  }
}
