package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.support.ExecutionContext;

/** {@code reg:absoluteerror}: |r|, smoothed on the scale of the current residuals. */
record AbsoluteError(Targets targets, ExecutionContext context) implements Objective {
  /** (mean √|residual|)² over all nodes, which outliers move little. */
  static float residualScale(
      float[] margins, float[] labels, Targets targets, ExecutionContext context) {
    double sum =
        targets.weightedSum(
            context,
            (from, to, roots) -> {
              for (int i = 0; i < to - from; i++) {
                roots[i] = Math.sqrt(Math.abs(margins[from + i] - labels[from + i]));
              }
            });
    double mean = sum / targets.totalWeight(context);
    return (float) (mean * mean);
  }

  @Override
  public float[] estimateBaseScore() {
    return Intercepts.step(this, Intercepts.means(targets, context), targets, context);
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    for (int i = 0; i < margins.length; i++) {
      int output = i;
      float[] labels = targets.labelOf(output);
      double scale = residualScale(margins[output], labels, targets, context);
      context.forRows(
          targets.rows(),
          (from, to, _) ->
              differentiate(
                  margins[output],
                  labels,
                  scale,
                  into.gradients()[output],
                  into.hessians()[output],
                  from,
                  to));
    }
  }

  /** In loops without a branch, which suit SIMD. */
  private void differentiate(
      float[] margins,
      float[] labels,
      double scale,
      float[] gradients,
      float[] hessians,
      int from,
      int to) {
    if (scale > 0) {
      takeCurvatures(margins, labels, scale, hessians, from, to);
    } else {
      for (int row = from; row < to; row++) {
        hessians[row] = Math.abs(margins[row] - labels[row]) > 0 ? 0 : 1;
      }
    }
    for (int row = from; row < to; row++) {
      gradients[row] = (margins[row] - labels[row]) * hessians[row] * targets.weight(row);
      hessians[row] *= targets.weight(row);
    }
  }

  private static void takeCurvatures(
      float[] margins, float[] labels, double scale, float[] into, int from, int to) {
    for (int row = from; row < to; row++) {
      double residual = margins[row] - labels[row];
      into[row] = (float) scale / (float) Math.sqrt(scale * scale + residual * residual);
    }
  }
}
