package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.support.ExecutionContext;

/** {@code survival:aft}. */
record AftObjective(AftLikelihood likelihood, Targets targets, ExecutionContext context)
    implements Objective {
  /** XGBoost estimates none for this objective. */
  @Override
  public float[] estimateBaseScore() {
    return new float[] {0.5f};
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    float[] lower = targets.labels()[0];
    float[] upper = targets.labels()[1];
    context.forRows(
        targets.rows(),
        (from, to, _) -> {
          for (int row = from; row < to; row++) {
            var slope = likelihood.differentiate(lower[row], upper[row], margins[0][row]);
            into.set(
                0, row, (float) slope.gradient(), (float) slope.hessian(), targets.weight(row));
          }
        });
  }
}
