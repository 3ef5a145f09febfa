package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.math.PortableMath.EXP_LIMIT;
import static dev.boostyard.engine.internal.math.PortableMath.LN2;
import static dev.boostyard.engine.internal.math.PortableMath.LOG2_E;
import static dev.boostyard.engine.internal.math.PortableMath.ROUNDER;
import static dev.boostyard.engine.internal.math.PortableMath.SQRT_HALF_BITS;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;

import dev.boostyard.engine.internal.math.PortableMath;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in SIMD. Each is one small method: a vector that crosses a call which the JIT did not
 * inline is allocated on the heap.
 */
final class VectorKernels implements Kernels {
  /** A gradient and its hessian, added in one instruction. */
  private static final VectorSpecies<Long> PAIR = LongVector.SPECIES_128;

  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final int EXP_BATCH = 512;

  @Override
  public void addNarrow(
      long[] words, int shift, long[] pairs, int rows, long[] histogram, int[] starts) {
    int a = starts[0];
    int b = starts[1];
    int c = starts[2];
    int d = starts[3];
    for (int row = 0; row < rows; row++) {
      int bins = (int) (words[row] >>> shift);
      LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
      add(pair, histogram, a + 2 * (bins & 0xff));
      add(pair, histogram, b + 2 * (bins >>> 8 & 0xff));
      add(pair, histogram, c + 2 * (bins >>> 16 & 0xff));
      add(pair, histogram, d + 2 * (bins >>> 24));
    }
  }

  @Override
  public void addWide(long[] words, long[] pairs, int rows, long[] histogram, int[] starts) {
    int a = starts[0];
    int b = starts[1];
    int c = starts[2];
    int d = starts[3];
    for (int row = 0; row < rows; row++) {
      long bins = words[row];
      LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
      add(pair, histogram, a + 2 * (char) bins);
      add(pair, histogram, b + 2 * (char) (bins >>> 16));
      add(pair, histogram, c + 2 * (char) (bins >>> 32));
      add(pair, histogram, d + 2 * (char) (bins >>> 48));
    }
  }

  @Override
  public void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram) {
    LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
    for (int entry = from; entry < to; entry++) {
      add(pair, histogram, 2 * slots[entry]);
    }
  }

  private static void add(LongVector pair, long[] histogram, int index) {
    LongVector.fromArray(PAIR, histogram, index).add(pair).intoArray(histogram, index);
  }

  @Override
  public void exp(float[] values, int from, int to) {
    double[] wide =
        new double[Math.min(EXP_BATCH, DOUBLES.loopBound(to - from + DOUBLES.length()))];
    for (int start = from; start < to; start += EXP_BATCH) {
      int count = Math.min(EXP_BATCH, to - start);
      for (int i = 0; i < count; i++) {
        wide[i] = Math.min(Math.max(values[start + i], -EXP_LIMIT), EXP_LIMIT);
      }
      expLanes(wide, count);
      for (int i = 0; i < count; i++) {
        values[start + i] = (float) wide[i];
      }
    }
  }

  /** The array has room for whole vectors. */
  private static void expLanes(double[] values, int count) {
    for (int i = 0; i < count; i += DOUBLES.length()) {
      DoubleVector x = DoubleVector.fromArray(DOUBLES, values, i);
      DoubleVector shifted = x.fma(LOG2_E, ROUNDER);
      DoubleVector r = shifted.sub(ROUNDER).fma(all(-LN2), x);
      DoubleVector sum = r.fma(1.0 / 362_880, 1.0 / 40_320);
      sum = r.fma(sum, all(1.0 / 5_040));
      sum = r.fma(sum, all(1.0 / 720));
      sum = r.fma(sum, all(1.0 / 120));
      sum = r.fma(sum, all(1.0 / 24));
      sum = r.fma(sum, all(1.0 / 6));
      sum = r.fma(sum, all(0.5));
      sum = r.fma(sum, all(1));
      sum = r.fma(sum, all(1));
      sum.mul(shifted.reinterpretAsLongs().add(1023).lanewise(LSHL, 52).reinterpretAsDoubles())
          .intoArray(values, i);
    }
  }

  @Override
  public void log(double[] values) {
    int i = 0;
    for (int end = DOUBLES.loopBound(values.length); i < end; i += DOUBLES.length()) {
      LongVector bits = DoubleVector.fromArray(DOUBLES, values, i).reinterpretAsLongs();
      LongVector k = bits.sub(SQRT_HALF_BITS).lanewise(ASHR, 52);
      DoubleVector m = bits.sub(k.lanewise(LSHL, 52)).reinterpretAsDoubles();
      DoubleVector s = m.sub(1).div(m.add(1));
      DoubleVector z = s.mul(s);
      DoubleVector sum = z.fma(2.0 / 19, 2.0 / 17);
      sum = z.fma(sum, all(2.0 / 15));
      sum = z.fma(sum, all(2.0 / 13));
      sum = z.fma(sum, all(2.0 / 11));
      sum = z.fma(sum, all(2.0 / 9));
      sum = z.fma(sum, all(2.0 / 7));
      sum = z.fma(sum, all(2.0 / 5));
      sum = z.fma(sum, all(2.0 / 3));
      sum = z.fma(sum, all(2));
      DoubleVector exponent =
          k.add(Double.doubleToRawLongBits(ROUNDER)).reinterpretAsDoubles().sub(ROUNDER);
      exponent.fma(all(LN2), s.mul(sum)).intoArray(values, i);
    }
    for (; i < values.length; i++) {
      values[i] = PortableMath.log(values[i]);
    }
  }

  private static DoubleVector all(double value) {
    return DoubleVector.broadcast(DOUBLES, value);
  }
}
