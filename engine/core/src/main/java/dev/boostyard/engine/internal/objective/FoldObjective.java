package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.model.PositionBias;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.Optional;

/**
 * An objective over a fold's training rows, for a device that holds all rows. The others get no
 * gradient. They still follow the splits to a leaf, which is how they are scored.
 */
public final class FoldObjective implements Objective {
  private final Fold.Selection training;
  private final Objective objective;
  private final ExecutionContext context;
  private float[][] ownMargins = new float[0][];

  /** {@code objective} is of {@code training}'s targets. */
  public FoldObjective(Fold.Selection training, Objective objective, ExecutionContext context) {
    this.training = training;
    this.objective = objective;
    this.context = context;
  }

  @Override
  public float[] estimateBaseScore() {
    return objective.estimateBaseScore();
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    if (ownMargins.length == 0) {
      ownMargins = new float[margins.length][training.rows().length];
    }
    training.gather(margins, ownMargins, context);
    objective.differentiate(round, ownMargins, into);
    context
        .threads()
        .forEach(
            2 * margins.length,
            (task, _) -> spread((task % 2 == 0 ? into.gradients() : into.hessians())[task / 2]));
  }

  /**
   * Moves the first values to their rows, last first, so that none is overwritten:
   *
   * <pre>
   *   rows 0, 2, 3     a b c ? ?   becomes   a 0 b c 0
   * </pre>
   */
  private void spread(float[] values) {
    int[] rows = training.rows();
    Arrays.fill(values, rows.length, values.length, 0);
    for (int i = rows.length - 1; i >= 0; i--) {
      float value = values[i];
      values[i] = 0;
      values[rows[i]] = value;
    }
  }

  @Override
  public boolean leavesRowsOut() {
    return true;
  }

  @Override
  public Optional<PositionBias> positionBias() {
    return objective.positionBias();
  }

  @Override
  public void resumeFrom(PositionBias bias) {
    objective.resumeFrom(bias);
  }
}
