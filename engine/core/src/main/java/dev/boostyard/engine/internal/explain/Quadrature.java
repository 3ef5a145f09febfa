package dev.boostyard.engine.internal.explain;

/** A Gauss–Legendre rule on [0, 1]: n points integrate polynomials of degree 2n − 1 exactly. */
record Quadrature(double[] points, double[] weights) {
  private static final int NEWTON_STEPS = 6;

  static Quadrature ofSize(int n) {
    double[] points = new double[n];
    double[] weights = new double[n];
    for (int i = 0; i < n; i++) {
      // Newton's method finds a root of the Legendre polynomial from this close first guess.
      double x = StrictMath.cos(Math.PI * (i + 0.75) / (n + 0.5));
      double slope = 0;
      for (int step = 0; step < NEWTON_STEPS; step++) {
        double previous = 1;
        double value = x;
        for (int degree = 2; degree <= n; degree++) {
          double next = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
          previous = value;
          value = next;
        }
        slope = n * (x * value - previous) / (x * x - 1);
        x -= value / slope;
      }
      points[i] = (1 - x) / 2;
      weights[i] = 1 / ((1 - x * x) * slope * slope);
    }
    return new Quadrature(points, weights);
  }

  int size() {
    return points.length;
  }

  /** {@link TreeShap}'s a at a point, for a split whose feature has this z. */
  double knownChance(int point, double z) {
    return points[point] / factor(point, z);
  }

  /** The derivative of a, times the point's weight. */
  double creditWeight(int point, double z) {
    double f = factor(point, z);
    return weights[point] * z / (f * f);
  }

  /** {@link TreeShap}'s f at a point, for a row that has taken all of the feature's edges. */
  double factor(int point, double z) {
    return z + (1 - z) * points[point];
  }
}
