package dev.boostyard.engine.internal.math;

/** {@link Math#fma}, which on a processor without the instruction would take BigDecimals. */
final class Fma {
  static final boolean IN_HARDWARE = inHardware();

  /** 2^27 + 1, which cuts a double into halves whose products are exact. */
  private static final double SPLITTER = 134_217_729;

  private Fma() {}

  /** The instruction hands a NaN's payload on, and Java's stand-in does not. */
  private static boolean inHardware() {
    long marked = Double.doubleToRawLongBits(Double.NaN) + 1;
    return Double.doubleToRawLongBits(Math.fma(Double.longBitsToDouble(marked), 1, 1)) == marked;
  }

  /** a · b + c, rounded once. */
  static double fma(double a, double b, double c) {
    return IN_HARDWARE ? Math.fma(a, b, c) : emulate(a, b, c);
  }

  /**
   * Boldo and Melquiond's method: the product and the sum without error, as three doubles, of which
   * the two small ones are added with rounding to odd. The product must not overflow or underflow,
   * unless it is too small to bear on the sum.
   */
  static double emulate(double a, double b, double c) {
    double product = a * b;
    double high = c + product;
    double productError = productError(a, b, product);
    double sumError = sumError(c, product, high);
    double low = productError + sumError;
    return high + toOdd(low, sumError(productError, sumError, low));
  }

  private static double productError(double a, double b, double product) {
    double aHigh = highHalf(a);
    double bHigh = highHalf(b);
    double aLow = a - aHigh;
    double bLow = b - bHigh;
    return (((aHigh * bHigh - product) + aHigh * bLow) + aLow * bHigh) + aLow * bLow;
  }

  private static double highHalf(double value) {
    double scaled = SPLITTER * value;
    return scaled - (scaled - value);
  }

  private static double sumError(double a, double b, double sum) {
    double ofB = sum - a;
    return (a - (sum - ofB)) + (b - ofB);
  }

  /** Of the two doubles around an inexact sum, the one whose last bit is set. */
  private static double toOdd(double sum, double error) {
    long bits = Double.doubleToRawLongBits(sum);
    long errorBits = Double.doubleToRawLongBits(error);
    long inexact = -(errorBits & Long.MAX_VALUE) >>> 63;
    long roundedAway = (bits ^ errorBits) >>> 63;
    return Double.longBitsToDouble((bits - (inexact & roundedAway)) | inexact);
  }
}
