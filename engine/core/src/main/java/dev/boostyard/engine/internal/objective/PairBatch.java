package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.math.BatchMath;
import dev.boostyard.engine.internal.math.PortableMath;

/**
 * Pairs of one query's ranks, and the derivatives of their logistic loss. Each step is a loop of
 * its own, so that the arithmetic is done in SIMD.
 */
final class PairBatch {
  static final int SIZE = 512;

  // A pair starts as its upper and lower rank, and ends as those of its better and worse label.
  final int[] firsts = new int[SIZE];
  final int[] seconds = new int[SIZE];
  final float[] gradients = new float[SIZE];
  final float[] hessians = new float[SIZE];
  private final double[] weights = new double[SIZE];

  /** First the worse row's score minus the better one's, and then its exponential. */
  private final float[] odds = new float[SIZE];

  /** Works on the first pairs. Labels are given as keys that order as they do. */
  void differentiate(
      int count, float[] scores, int[] labels, SwapEffect effect, boolean dividesByGap) {
    weigh(count, scores, labels, effect);
    if (dividesByGap) {
      divideByGap(count);
    }
    BatchMath.exp(odds, 0, count);
    takeSlopes(count);
  }

  /**
   * The weighted loss of a pair that has been differentiated, as XGBoost measures it for position
   * bias.
   */
  double loss(int pair) {
    double misordered = Math.max(1 - (double) (1 / (odds[pair] + 1)), Math.ulp(0.5f));
    return -PortableMath.log(misordered) * weights[pair];
  }

  private void weigh(int count, float[] scores, int[] labels, SwapEffect effect) {
    for (int i = 0; i < count; i++) {
      int upper = firsts[i];
      int lower = seconds[i];
      int swap = (upper ^ lower) & (int) (((long) labels[upper] - labels[lower]) >> 63);
      weights[i] = effect.of(upper, lower);
      odds[i] = scores[lower ^ swap] - scores[upper ^ swap];
      firsts[i] = upper ^ swap;
      seconds[i] = lower ^ swap;
    }
  }

  private void divideByGap(int count) {
    for (int i = 0; i < count; i++) {
      weights[i] /= Math.abs(odds[i]) + 0.01;
    }
  }

  private void takeSlopes(int count) {
    for (int i = 0; i < count; i++) {
      double ordered = 1 / (odds[i] + 1);
      gradients[i] = (float) ((ordered - 1) * weights[i]);
      hessians[i] =
          (float) (Math.max(ordered * (1 - ordered), Gradients.LEAST_HESSIAN) * weights[i] * 2);
    }
  }
}
