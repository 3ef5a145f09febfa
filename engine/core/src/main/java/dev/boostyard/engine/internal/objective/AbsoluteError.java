package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.support.ExecutionContext;

/** {@code reg:absoluteerror}: |r|, smoothed on the scale of the current residuals. */
record AbsoluteError(Targets targets, ExecutionContext context) implements Objective {
  /** (mean √|residual|)² over all nodes, which outliers move little. */
  static float residualScale(
      float[] margins, float[] labels, Targets targets, ExecutionContext context) {
    double sum =
        targets.weightedSum(context, row -> Math.sqrt(Math.abs(margins[row] - labels[row])));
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
          (from, to, _) -> {
            for (int row = from; row < to; row++) {
              float residual = margins[output][row] - labels[row];
              float norm = (float) Math.sqrt(scale * scale + (double) residual * residual);
              float curvature = norm > 0 ? (float) scale / norm : 1;
              into.set(output, row, residual * curvature, curvature, targets.weight(row));
            }
          });
    }
  }
}
