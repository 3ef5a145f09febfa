package dev.boostyard.engine.internal.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * A regression over a space that also tells how unsure it is. The kernel is Matérn 5/2, with a
 * length for each axis. All arithmetic is strict, so every node proposes alike.
 */
final class GaussianProcess {
  private static final double[] LENGTHS = {0.3, 0.6, 1.2, 2.4, 6};
  private static final double USUAL_LENGTH = 1.2;
  private static final double[] NOISES = {0.01, 0.04, 0.15, 0.5};

  /** The expected value at a point, and the standard deviation of that. */
  record Belief(double mean, double deviation) {}

  private final List<Axis> axes;
  private final List<double[]> points;
  private final double[] lengths;
  private final double noise;

  /** The Cholesky factor of the points' covariance, as a lower triangle. */
  private final double[][] factor;

  private GaussianProcess(List<Axis> axes, List<double[]> points, double[] lengths, double noise) {
    this.axes = axes;
    this.points = points;
    this.lengths = lengths;
    this.noise = noise;
    factor = new double[points.size()][];
    for (int i = 0; i < factor.length; i++) {
      double[] row = solve(covariances(points.get(i), i));
      factor[i] = Arrays.copyOf(row, i + 1);
      factor[i][i] = Math.sqrt(1 + noise - dot(row, row));
    }
  }

  /** Chooses the noise and then each length, as best explains values of mean 0 and variance 1. */
  static GaussianProcess fit(List<Axis> axes, List<double[]> points, double[] values) {
    double[] usual = new double[axes.size()];
    Arrays.fill(usual, USUAL_LENGTH);
    var best = new GaussianProcess(axes, points, usual, NOISES[1]).withBestNoise(values);
    for (int axis = 0; axis < axes.size(); axis++) {
      for (double length : LENGTHS) {
        double[] lengths = best.lengths.clone();
        lengths[axis] = length;
        best = best.or(new GaussianProcess(axes, points, lengths, best.noise), values);
      }
    }
    return best.withBestNoise(values);
  }

  private GaussianProcess withBestNoise(double[] values) {
    GaussianProcess best = this;
    for (double other : NOISES) {
      best = best.or(new GaussianProcess(axes, points, lengths, other), values);
    }
    return best;
  }

  private GaussianProcess or(GaussianProcess other, double[] values) {
    return other.logPosterior(values) > logPosterior(values) ? other : this;
  }

  /** A few trials fit any lengths, so unusual ones must earn their place. */
  private double logPosterior(double[] values) {
    double[] whitened = solve(values);
    double sum = -dot(whitened, whitened) / 2;
    for (int i = 0; i < factor.length; i++) {
      sum -= StrictMath.log(factor[i][i]);
    }
    for (double length : lengths) {
      double oddness = StrictMath.log(length / USUAL_LENGTH);
      sum -= oddness * oddness / 2;
    }
    return sum;
  }

  /** The same, as if one more point had been measured. */
  GaussianProcess with(double[] point) {
    List<double[]> more = new ArrayList<>(points);
    more.add(point);
    return new GaussianProcess(axes, more, lengths, noise);
  }

  /** What to believe of any point, given the values of those that were measured. */
  Function<double[], Belief> given(double[] values) {
    double[] whitened = solve(values);
    return point -> {
      double[] weights = solve(covariances(point, points.size()));
      return new Belief(
          dot(weights, whitened), Math.sqrt(Math.max(1 - dot(weights, weights), 1e-9)));
    };
  }

  private double[] covariances(double[] point, int firstPoints) {
    double[] covariances = new double[firstPoints];
    for (int i = 0; i < firstPoints; i++) {
      double squares = 0;
      for (int axis = 0; axis < point.length; axis++) {
        double gap = axes.get(axis).distance(point[axis], points.get(i)[axis]) / lengths[axis];
        squares += gap * gap;
      }
      double r = Math.sqrt(5 * squares);
      covariances[i] = (1 + r + r * r / 3) * StrictMath.exp(-r);
    }
    return covariances;
  }

  /** Forward substitution, in as many rows of the factor as there are values. */
  private double[] solve(double[] values) {
    double[] solution = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      double rest = values[i];
      for (int j = 0; j < i; j++) {
        rest -= factor[i][j] * solution[j];
      }
      solution[i] = rest / factor[i][i];
    }
    return solution;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
