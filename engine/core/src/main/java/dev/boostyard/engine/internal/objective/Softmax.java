package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.support.ExecutionContext;

/** {@code multi:softprob} and {@code multi:softmax}: cross-entropy, one output per class. */
record Softmax(int classes, Targets targets, ExecutionContext context) implements Objective {
  /** The logarithms of the classes' shares, centred. */
  @Override
  public float[] estimateBaseScore() {
    float[] labels = targets.labelOf(0);
    ExactSum.Terms byClass =
        (from, to, sums) -> {
          for (int row = from; row < to; row++) {
            sums[(int) labels[row]].add(targets.weight(row));
          }
        };
    double[] weights = ExactSum.overRows(context, targets.rows(), classes, byClass);
    double total = targets.totalWeight(context);
    float[] scores = new float[classes];
    double sum = 0;
    for (int k = 0; k < classes; k++) {
      scores[k] = PortableMath.log((float) (weights[k] / total) + 1e-6f);
      sum += scores[k];
    }
    for (int k = 0; k < classes; k++) {
      scores[k] -= (float) (sum / classes);
    }
    return scores;
  }

  @Override
  public boolean isPointwise() {
    return true;
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    context.forRows(
        targets.rows(),
        (from, to, _) -> {
          for (int k = 0; k < classes; k++) {
            System.arraycopy(margins[k], from, into.gradients()[k], from, to - from);
          }
          Link.SOFTMAX.toPredictions(into.gradients(), from, to);
          for (int k = 0; k < classes; k++) {
            takeHessians(into.gradients()[k], into.hessians()[k], from, to);
          }
          subtractLabels(into.gradients(), from, to);
          float[] weights = targets.weights();
          for (int k = 0; weights != null && k < classes; k++) {
            weigh(into.gradients()[k], weights, from, to);
          }
        });
  }

  private void takeHessians(float[] probabilities, float[] hessians, int from, int to) {
    for (int row = from; row < to; row++) {
      float probability = probabilities[row];
      hessians[row] =
          Math.max(
              2 * probability * (1 - probability) * targets.weight(row), Gradients.LEAST_HESSIAN);
    }
  }

  /** Turns probabilities into gradients. */
  private void subtractLabels(float[][] byClass, int from, int to) {
    float[] labels = targets.labelOf(0);
    for (int row = from; row < to; row++) {
      byClass[(int) labels[row]][row] -= 1;
    }
  }

  private static void weigh(float[] gradients, float[] weights, int from, int to) {
    for (int row = from; row < to; row++) {
      gradients[row] *= weights[row];
    }
  }
}
