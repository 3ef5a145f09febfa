package dev.boostyard.engine.internal.math;

import static dev.boostyard.engine.internal.math.PortableMath.EXP_LIMIT;
import static dev.boostyard.engine.internal.math.PortableMath.LN2;
import static dev.boostyard.engine.internal.math.PortableMath.LOG2_E;
import static dev.boostyard.engine.internal.math.PortableMath.ROUNDER;
import static dev.boostyard.engine.internal.math.PortableMath.SQRT_HALF_BITS;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.FMA;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.OR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link PlainMath} in SIMD, operation for operation. The JIT would leave those loops scalar, as
 * they take doubles apart by their bits.
 *
 * <p>A running sum is always the argument of a call: the JIT does not know its class, and would not
 * turn a call on it into an instruction.
 */
final class VectorMath implements MathKernels {
  private static final VectorSpecies<Double> DOUBLES =
      DoubleVector.SPECIES_PREFERRED.length() > LANES
          ? DoubleVector.SPECIES_512
          : DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Long> LONGS = DOUBLES.withLanes(long.class);
  private static final int MANTISSA_BITS = 52;
  private static final long ONE_BITS = Double.doubleToRawLongBits(1);
  private static final long EXPONENT_MASK = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  @Override
  public void exp(double[] values, int count) {
    DoubleVector highest = DoubleVector.broadcast(DOUBLES, EXP_LIMIT);
    DoubleVector lowest = DoubleVector.broadcast(DOUBLES, -EXP_LIMIT);
    DoubleVector log2E = DoubleVector.broadcast(DOUBLES, LOG2_E);
    DoubleVector rounder = DoubleVector.broadcast(DOUBLES, ROUNDER);
    DoubleVector minusLn2 = DoubleVector.broadcast(DOUBLES, -LN2);
    LongVector one = LongVector.broadcast(LONGS, ONE_BITS);
    for (int i = 0; i < count; i += DOUBLES.length()) {
      DoubleVector x = DoubleVector.fromArray(DOUBLES, values, i);
      x = x.blend(lowest, x.lt(lowest)).blend(highest, highest.lt(x));
      DoubleVector shifted = x.fma(log2E, rounder);
      DoubleVector r = shifted.sub(rounder).fma(minusLn2, x);
      DoubleVector sum =
          r.lanewise(FMA, 1.0 / 362_880, 1.0 / 40_320)
              .lanewise(FMA, r, 1.0 / 5_040)
              .lanewise(FMA, r, 1.0 / 720)
              .lanewise(FMA, r, 1.0 / 120)
              .lanewise(FMA, r, 1.0 / 24)
              .lanewise(FMA, r, 1.0 / 6)
              .lanewise(FMA, r, 0.5)
              .lanewise(FMA, r, 1.0)
              .lanewise(FMA, r, 1.0);
      LongVector powerOfTwo = shifted.reinterpretAsLongs().lanewise(LSHL, MANTISSA_BITS).add(one);
      sum.mul(powerOfTwo.reinterpretAsDoubles()).intoArray(values, i);
    }
  }

  @Override
  public void log(double[] values, int count) {
    LongVector toNextExponent = LongVector.broadcast(LONGS, ONE_BITS - SQRT_HALF_BITS);
    LongVector mantissa = LongVector.broadcast(LONGS, (1L << MANTISSA_BITS) - 1);
    LongVector rounder = LongVector.broadcast(LONGS, Double.doubleToRawLongBits(ROUNDER));
    LongVector sqrtHalf = LongVector.broadcast(LONGS, SQRT_HALF_BITS);
    DoubleVector bias = DoubleVector.broadcast(DOUBLES, ROUNDER + Double.MAX_EXPONENT);
    DoubleVector one = DoubleVector.broadcast(DOUBLES, 1);
    DoubleVector ln2 = DoubleVector.broadcast(DOUBLES, LN2);
    for (int i = 0; i < count; i += DOUBLES.length()) {
      DoubleVector x = DoubleVector.fromArray(DOUBLES, values, i);
      LongVector bits = x.reinterpretAsLongs().add(toNextExponent);
      DoubleVector k =
          bits.lanewise(LSHR, MANTISSA_BITS).add(rounder).reinterpretAsDoubles().sub(bias);
      DoubleVector m = bits.and(mantissa).add(sqrtHalf).reinterpretAsDoubles();
      DoubleVector s = m.sub(one).div(m.add(one));
      DoubleVector z = s.mul(s);
      DoubleVector sum =
          z.lanewise(FMA, 2.0 / 19, 2.0 / 17)
              .lanewise(FMA, z, 2.0 / 15)
              .lanewise(FMA, z, 2.0 / 13)
              .lanewise(FMA, z, 2.0 / 11)
              .lanewise(FMA, z, 2.0 / 9)
              .lanewise(FMA, z, 2.0 / 7)
              .lanewise(FMA, z, 2.0 / 5)
              .lanewise(FMA, z, 2.0 / 3)
              .lanewise(FMA, z, 2.0);
      k.add(x.sub(x)).fma(ln2, s.mul(sum)).intoArray(values, i); // x − x keeps a NaN.
    }
  }

  /** By the upper halves of the bits, since few processors compare longs for the larger. */
  @Override
  public int largestExponent(double[] values, int count) {
    LongVector exponent = LongVector.broadcast(LONGS, EXPONENT_MASK);
    IntVector largest = LongVector.broadcast(LONGS, 0).reinterpretAsInts();
    for (int i = 0; i < count; i += DOUBLES.length()) {
      LongVector bits = DoubleVector.fromArray(DOUBLES, values, i).reinterpretAsLongs();
      largest = bits.and(exponent).reinterpretAsInts().max(largest);
    }
    return (largest.reduceLanes(MAX) >> (MANTISSA_BITS - Integer.SIZE)) - Double.MAX_EXPONENT;
  }

  @Override
  public Pieces sumPieces(double[] values, int count, double coarse, double fine) {
    DoubleVector toHigh = DoubleVector.broadcast(DOUBLES, coarse);
    DoubleVector toLow = DoubleVector.broadcast(DOUBLES, fine);
    LongVector highs = LongVector.broadcast(LONGS, 0);
    LongVector lows = highs;
    LongVector leftOver = highs;
    for (int i = 0; i < count; i += DOUBLES.length()) {
      DoubleVector value = DoubleVector.fromArray(DOUBLES, values, i);
      DoubleVector high = value.add(toHigh);
      DoubleVector rest = value.sub(high.sub(toHigh));
      DoubleVector low = rest.add(toLow);
      highs = high.reinterpretAsLongs().add(highs);
      lows = low.reinterpretAsLongs().add(lows);
      leftOver = rest.sub(low.sub(toLow)).reinterpretAsLongs().or(leftOver);
    }
    return new Pieces(
        highs.reduceLanes(ADD),
        lows.reduceLanes(ADD),
        (leftOver.reduceLanes(OR) & Long.MAX_VALUE) == 0);
  }
}
