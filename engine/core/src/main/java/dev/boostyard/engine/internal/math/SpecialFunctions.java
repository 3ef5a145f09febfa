package dev.boostyard.engine.internal.math;

/** Functions that the JDK lacks, from portable arithmetic. */
public final class SpecialFunctions {
  private static final double SQRT_TWO_PI = Math.sqrt(2 * Math.PI);

  private SpecialFunctions() {}

  public static double normalDensity(double z) {
    return PortableMath.exp(-z * z / 2) / SQRT_TWO_PI;
  }

  /** Φ(z), accurate relative to its own size in the lower tail too. */
  public static double normalDistribution(double z) {
    if (Math.abs(z) < 3) {
      // Φ(z) = ½ + φ(z)·(z + z³/3 + z⁵/(3·5) + …)
      double term = z;
      double sum = z;
      for (int n = 3; Math.abs(term) > 1e-17; n += 2) {
        term *= z * z / n;
        sum += term;
      }
      return 0.5 + normalDensity(z) * sum;
    }
    // Laplace's continued fraction for the tail: φ(x) / (x + 1/(x + 2/(x + …)))
    double x = Math.abs(z);
    double fraction = x;
    for (int n = 50; n >= 1; n--) {
      fraction = x + n / fraction;
    }
    double tail = normalDensity(x) / fraction;
    return z < 0 ? tail : 1 - tail;
  }

  /** ln Γ(x) for x > 0, by Stirling's series after shifting x past 10. */
  public static double logGamma(double x) {
    double shifted = x;
    double product = 1;
    for (; shifted < 10; shifted++) {
      product *= shifted;
    }
    double inverseSquare = 1 / (shifted * shifted);
    double series =
        (1.0 / 12
                - inverseSquare * (1.0 / 360 - inverseSquare * (1.0 / 1260 - inverseSquare / 1680)))
            / shifted;
    return (shifted - 0.5) * PortableMath.log(shifted)
        - shifted
        + series
        + PortableMath.log(SQRT_TWO_PI / product);
  }
}
