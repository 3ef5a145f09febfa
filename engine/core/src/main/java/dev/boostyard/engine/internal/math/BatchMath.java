package dev.boostyard.engine.internal.math;

import static dev.boostyard.engine.internal.math.Fma.fma;
import static dev.boostyard.engine.internal.math.PortableMath.EXP_LIMIT;
import static dev.boostyard.engine.internal.math.PortableMath.LN2;
import static dev.boostyard.engine.internal.math.PortableMath.LOG2_E;
import static dev.boostyard.engine.internal.math.PortableMath.ROUNDER;
import static dev.boostyard.engine.internal.math.PortableMath.SQRT_HALF_BITS;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * {@link PortableMath}'s {@code exp} and {@code log} of many values, operation for operation. Each
 * step is a loop over a batch, short enough for the JIT to compile it early and in SIMD.
 */
public final class BatchMath {
  private static final int BATCH = 512;
  private static final int FEWEST_VALUES = 8;
  private static final ThreadLocal<BatchMath> OF_THREAD = ThreadLocal.withInitial(BatchMath::new);

  /** Coefficients, from the highest power down. */
  private static final double[] EXP_SERIES =
      DoubleStream.of(362_880, 40_320, 5_040, 720, 120, 24, 6, 2, 1, 1).map(n -> 1 / n).toArray();

  private static final double[] LOG_SERIES =
      DoubleStream.of(19, 17, 15, 13, 11, 9, 7, 5, 3, 1).map(n -> 2 / n).toArray();

  private final double[] exponents = new double[BATCH];
  private final double[] arguments = new double[BATCH];
  private final double[] factors = new double[BATCH];
  private final double[] sums = new double[BATCH];

  private BatchMath() {}

  /** Replaces values with their exponentials. */
  public static void exp(float[] values, int from, int to) {
    // One row's prediction, on a thread of its own, would pay more for the buffers than for this.
    if (to - from < FEWEST_VALUES) {
      for (int i = from; i < to; i++) {
        values[i] = PortableMath.exp(values[i]);
      }
      return;
    }
    BatchMath math = OF_THREAD.get();
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      bound(values, start, start + count);
      math.reduceForExp(values, start, count);
      math.sumSeries(EXP_SERIES, count);
      math.finishExp(values, start, count);
    }
  }

  /** Replaces values, which are all finite and normal, with their logarithms. */
  public static void log(double[] values) {
    BatchMath math = OF_THREAD.get();
    for (int start = 0; start < values.length; start += BATCH) {
      int count = Math.min(BATCH, values.length - start);
      math.splitOffExponents(values, start, count);
      math.reduceForLog(count);
      math.sumSeries(LOG_SERIES, count);
      math.finishLog(values, start, count);
    }
  }

  private static void bound(float[] values, int from, int to) {
    for (int i = from; i < to; i++) {
      values[i] = Math.min(Math.max(values[i], -EXP_LIMIT), EXP_LIMIT);
    }
  }

  private void reduceForExp(float[] values, int start, int count) {
    for (int i = 0; i < count; i++) {
      double value = values[start + i];
      double shifted = fma(value, LOG2_E, ROUNDER);
      arguments[i] = fma(shifted - ROUNDER, -LN2, value);
      exponents[i] = shifted;
    }
  }

  private void finishExp(float[] values, int start, int count) {
    for (int i = 0; i < count; i++) {
      values[start + i] = (float) (sums[i] * PortableMath.powerOfTwo(exponents[i]));
    }
  }

  private void splitOffExponents(double[] values, int start, int count) {
    for (int i = 0; i < count; i++) {
      long bits = Double.doubleToRawLongBits(values[start + i]);
      long exponent = (bits - SQRT_HALF_BITS) >> 52;
      arguments[i] = Double.longBitsToDouble(bits - (exponent << 52));
      exponents[i] = (double) exponent;
    }
  }

  private void reduceForLog(int count) {
    for (int i = 0; i < count; i++) {
      double s = (arguments[i] - 1) / (arguments[i] + 1);
      factors[i] = s;
      arguments[i] = s * s;
    }
  }

  private void finishLog(double[] values, int start, int count) {
    for (int i = 0; i < count; i++) {
      values[start + i] = fma(exponents[i], LN2, factors[i] * sums[i]);
    }
  }

  /** Horner's rule, three coefficients a loop. */
  private void sumSeries(double[] series, int count) {
    Arrays.fill(sums, 0, count, series[0]);
    for (int term = 1; term < series.length; term += 3) {
      addTerms(series[term], series[term + 1], series[term + 2], count);
    }
  }

  private void addTerms(double a, double b, double c, int count) {
    for (int i = 0; i < count; i++) {
      double x = arguments[i];
      sums[i] = fma(x, fma(x, fma(x, sums[i], a), b), c);
    }
  }
}
