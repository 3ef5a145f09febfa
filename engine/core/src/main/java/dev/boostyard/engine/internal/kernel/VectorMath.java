package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.math.PortableMath.EXP_LIMIT;
import static dev.boostyard.engine.internal.math.PortableMath.SQRT_HALF_BITS;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;

import dev.boostyard.engine.internal.math.PortableMath;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link PortableMath}'s {@code exp} and {@code log}, operation for operation, in SIMD lanes. The
 * series are loops over a batch: short loops get compiled early, and within the inlining budget. An
 * instance holds the buffers of one thread.
 */
final class VectorMath {
  private static final VectorSpecies<Double> LANES = DoubleVector.SPECIES_PREFERRED;
  private static final int BATCH = 512;

  private static final DoubleVector ONE = DoubleVector.broadcast(LANES, 1.0);
  private static final DoubleVector ROUNDER = DoubleVector.broadcast(LANES, PortableMath.ROUNDER);
  private static final DoubleVector LOG2_E = DoubleVector.broadcast(LANES, PortableMath.LOG2_E);
  private static final DoubleVector MINUS_LN2 = DoubleVector.broadcast(LANES, -PortableMath.LN2);

  /** Coefficients, from the highest power down. */
  private static final double[] EXP_SERIES =
      DoubleStream.of(362_880, 40_320, 5_040, 720, 120, 24, 6, 2, 1, 1).map(n -> 1 / n).toArray();

  private static final double[] LOG_SERIES =
      DoubleStream.of(19, 17, 15, 13, 11, 9, 7, 5, 3, 1).map(n -> 2 / n).toArray();

  // These have room for whole vectors; what lies past a batch's end is computed and ignored.
  private final double[] values = new double[BATCH];
  private final double[] arguments = new double[BATCH];
  private final double[] factors = new double[BATCH];
  private final double[] sums = new double[BATCH];

  void exp(float[] floats, int from, int to) {
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      for (int i = 0; i < count; i++) {
        values[i] = Math.min(Math.max(floats[start + i], -EXP_LIMIT), EXP_LIMIT);
      }
      reduceForExp(count);
      sumSeries(EXP_SERIES, count);
      for (int i = 0; i < count; i++) {
        floats[start + i] = (float) (sums[i] * factors[i]);
      }
    }
  }

  void log(double[] doubles) {
    for (int start = 0; start < doubles.length; start += BATCH) {
      int count = Math.min(BATCH, doubles.length - start);
      System.arraycopy(doubles, start, values, 0, count);
      reduceForLog(count);
      sumSeries(LOG_SERIES, count);
      for (int i = 0; i < count; i++) {
        values[i] = Math.fma(values[i], PortableMath.LN2, factors[i] * sums[i]);
      }
      System.arraycopy(values, 0, doubles, start, count);
    }
  }

  /** From x: the argument r and the factor 2^k. */
  private void reduceForExp(int count) {
    for (int i = 0; i < count; i += LANES.length()) {
      DoubleVector x = DoubleVector.fromArray(LANES, values, i);
      DoubleVector shifted = x.fma(LOG2_E, ROUNDER);
      shifted.sub(ROUNDER).fma(MINUS_LN2, x).intoArray(arguments, i);
      shifted
          .reinterpretAsLongs()
          .add(1023)
          .lanewise(LSHL, 52)
          .reinterpretAsDoubles()
          .intoArray(factors, i);
    }
  }

  /** From x: the factor s, the argument s², and k in place of x. */
  private void reduceForLog(int count) {
    long rounderBits = Double.doubleToRawLongBits(PortableMath.ROUNDER);
    for (int i = 0; i < count; i += LANES.length()) {
      LongVector bits = DoubleVector.fromArray(LANES, values, i).reinterpretAsLongs();
      LongVector k = bits.sub(SQRT_HALF_BITS).lanewise(ASHR, 52);
      DoubleVector m = bits.sub(k.lanewise(LSHL, 52)).reinterpretAsDoubles();
      DoubleVector s = m.sub(ONE).div(m.add(ONE));
      s.intoArray(factors, i);
      s.mul(s).intoArray(arguments, i);
      k.add(rounderBits).reinterpretAsDoubles().sub(ROUNDER).intoArray(values, i);
    }
  }

  /** Horner's rule, three coefficients a loop. The JIT vectorises these by itself. */
  private void sumSeries(double[] series, int count) {
    Arrays.fill(sums, 0, count, series[0]);
    for (int term = 1; term < series.length; term += 3) {
      addTerms(series[term], series[term + 1], series[term + 2], count);
    }
  }

  private void addTerms(double a, double b, double c, int count) {
    for (int i = 0; i < count; i++) {
      double x = arguments[i];
      sums[i] = Math.fma(x, Math.fma(x, Math.fma(x, sums[i], a), b), c);
    }
  }
}
