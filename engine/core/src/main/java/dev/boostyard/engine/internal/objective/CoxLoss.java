package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.support.Team;

/** {@code survival:cox}. */
record CoxLoss(RiskSets risk, Targets targets, Team team) implements Objective {
  CoxLoss(Targets targets, Team team) {
    this(new RiskSets(targets, team), targets, team);
  }

  @Override
  public float[] estimateBaseScore() {
    return Intercepts.stepFromZero(this, Link.LOG, targets, team);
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
