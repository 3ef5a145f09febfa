package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.support.ExecutionContext;

/** {@code survival:cox}. */
record CoxLoss(RiskSets risk, Targets targets, ExecutionContext context) implements Objective {
  CoxLoss(Targets targets, ExecutionContext context) {
    this(new RiskSets(targets, context), targets, context);
  }

  @Override
  public float[] estimateBaseScore() {
    return Intercepts.stepFromZero(this, Link.LOG, targets, context);
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    RiskSets.Slopes slopes = risk.differentiate(margins[0]);
    for (int row = 0; row < targets.rows(); row++) {
      int position = risk.positionOf(row);
      into.set(
          0, row, slopes.gradients()[position], slopes.hessians()[position], targets.weight(row));
    }
  }
}
