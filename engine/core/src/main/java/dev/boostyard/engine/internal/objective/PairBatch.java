package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.math.BatchMath;
import dev.boostyard.engine.internal.math.PortableMath;

/**
 * Pairs of one query's ranks, and the derivatives of their logistic loss. Each step is a loop of
 * its own, so that the arithmetic is done in SIMD.
 */
final class PairBatch {
  static final int SIZE = 512;

  private static final float[] SIGNS = {1, -1};
  private static final ThreadLocal<PairBatch> OF_THREAD = ThreadLocal.withInitial(PairBatch::new);

  final int[] uppers = new int[SIZE];
  final int[] lowers = new int[SIZE];

  /** -1 where the lower rank has the better label, else 1. */
  private final float[] signs = new float[SIZE];

  // Of the row with the better label.
  final float[] gradients = new float[SIZE];
  final float[] hessians = new float[SIZE];
  private final double[] weights = new double[SIZE];

  /** First the worse row's score minus the better one's, and then its exponential. */
  private final float[] odds = new float[SIZE];

  private PairBatch() {}

  static PairBatch ofThread() {
    return OF_THREAD.get();
  }

  /** Works on the first pairs. Labels are given as keys that order as they do. */
  void differentiate(
      int count, float[] scores, int[] labels, SwapEffect effect, boolean dividesByGap) {
    effect.weigh(uppers, lowers, count, weights);
    compare(count, scores, labels);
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

  int better(int pair) {
    return signs[pair] > 0 ? uppers[pair] : lowers[pair];
  }

  int worse(int pair) {
    return signs[pair] > 0 ? lowers[pair] : uppers[pair];
  }

  /**
   * Adds the derivatives to their ranks', in the order of the pairs, and returns {@code pull} less
   * twice the gradients. Most pairs share their upper rank with the one before, so its sums are
   * kept out of memory.
   */
  double addTo(float[] gradientsByRank, float[] hessiansByRank, int count, double pull) {
    for (int i = 0; i < count; ) {
      int upper = uppers[i];
      float gradient = gradientsByRank[upper];
      float hessian = hessiansByRank[upper];
      do {
        float signed = signs[i] * gradients[i];
        gradient += signed;
        hessian += hessians[i];
        gradientsByRank[lowers[i]] -= signed;
        hessiansByRank[lowers[i]] += hessians[i];
        pull -= 2.0 * gradients[i];
      } while (++i < count && uppers[i] == upper);
      gradientsByRank[upper] = gradient;
      hessiansByRank[upper] = hessian;
    }
    return pull;
  }

  private void compare(int count, float[] scores, int[] labels) {
    for (int i = 0; i < count; i++) {
      signs[i] = SIGNS[(int) (((long) labels[uppers[i]] - labels[lowers[i]]) >>> 63)];
      odds[i] = (scores[lowers[i]] - scores[uppers[i]]) * signs[i];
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
