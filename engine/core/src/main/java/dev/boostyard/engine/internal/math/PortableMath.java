package dev.boostyard.engine.internal.math;

import static dev.boostyard.engine.internal.math.Fma.fma;

/**
 * {@code exp} and {@code log} from correctly rounded operations alone, so that every processor, JIT
 * tier and GPU gives the same bits. {@link Math#exp} does not promise that.
 *
 * <p>The float forms work in double and round once, which nearly always gives the C library's
 * result, and so XGBoost's.
 */
public final class PortableMath {
  public static final double LOG2_E = 0x1.71547652b82fep0;
  public static final double LN2 = 0x1.62e42fefa39efp-1;
  private static final double LN2_REST = 0x1.abc9e3b39803fp-56;

  /** Adding this rounds to an integer, and leaves that integer in the low bits of the sum. */
  public static final double ROUNDER = 0x1.8p52;

  /** The bits of √½. */
  public static final long SQRT_HALF_BITS = 0x3fe6a09e667f3bcdL;

  /** Past this, a float's exponential is 0 or infinite anyway. */
  public static final float EXP_LIMIT = 110;

  private PortableMath() {}

  /** e^x = 2^k · e^r with |r| ≤ ln 2 / 2, and e^r by ten terms of its series. */
  public static float exp(float x) {
    double bounded = Math.min(Math.max(x, -EXP_LIMIT), EXP_LIMIT);
    double shifted = fma(bounded, LOG2_E, ROUNDER);
    double r = fma(shifted - ROUNDER, -LN2, bounded);
    return (float) (expSeries(r, 1.0 / 362_880) * powerOfTwo(shifted));
  }

  /** Within about one unit in the last place; saturates near the ends of the double range. */
  public static double exp(double x) {
    double bounded = Math.min(Math.max(x, -708), 709);
    double shifted = fma(bounded, LOG2_E, ROUNDER);
    double k = shifted - ROUNDER;
    double r = fma(k, -LN2_REST, fma(k, -LN2, bounded));
    double tail = fma(r, 1.0 / 6_227_020_800L, 1.0 / 479_001_600);
    tail = fma(r, tail, 1.0 / 39_916_800);
    tail = fma(r, tail, 1.0 / 3_628_800);
    tail = fma(r, tail, 1.0 / 362_880);
    return expSeries(r, tail) * powerOfTwo(shifted);
  }

  /** 1 + r + r²/2! + … + r⁸/8! + r⁹·tail. */
  private static double expSeries(double r, double tail) {
    double sum = fma(r, tail, 1.0 / 40_320);
    sum = fma(r, sum, 1.0 / 5_040);
    sum = fma(r, sum, 1.0 / 720);
    sum = fma(r, sum, 1.0 / 120);
    sum = fma(r, sum, 1.0 / 24);
    sum = fma(r, sum, 1.0 / 6);
    sum = fma(r, sum, 0.5);
    sum = fma(r, sum, 1.0);
    return fma(r, sum, 1.0);
  }

  static double powerOfTwo(double shifted) {
    return Double.longBitsToDouble((Double.doubleToRawLongBits(shifted) + 1023) << 52);
  }

  public static float log(float x) {
    return (float) log((double) x);
  }

  /** ln x = k·ln 2 + 2·atanh((m − 1)/(m + 1)), for x = 2^k · m with √½ ≤ m < √2. */
  public static double log(double x) {
    if (!(x >= Double.MIN_NORMAL && x <= Double.MAX_VALUE)) {
      return StrictMath.log(x);
    }
    long bits = Double.doubleToRawLongBits(x);
    long k = (bits - SQRT_HALF_BITS) >> 52;
    double m = Double.longBitsToDouble(bits - (k << 52));
    double s = (m - 1) / (m + 1);
    double z = s * s;
    double sum = fma(z, 2.0 / 19, 2.0 / 17);
    sum = fma(z, sum, 2.0 / 15);
    sum = fma(z, sum, 2.0 / 13);
    sum = fma(z, sum, 2.0 / 11);
    sum = fma(z, sum, 2.0 / 9);
    sum = fma(z, sum, 2.0 / 7);
    sum = fma(z, sum, 2.0 / 5);
    sum = fma(z, sum, 2.0 / 3);
    sum = fma(z, sum, 2.0);
    return fma((double) k, LN2, s * sum);
  }

  public static float sigmoid(float margin) {
    return 1 / (exp(-margin) + 1);
  }

  /** ln(1 + e^x), without overflow. */
  public static float softplus(float x) {
    return Math.max(x, 0) + (float) StrictMath.log1p(exp(-Math.abs(x)));
  }
}
