package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;

/** The leaf that each row reaches in each tree: XGBoost's {@code pred_leaf}. */
public final class Leaves extends RowResults {
  private final int[][] leaves;

  Leaves(Batch batch, int[][] leavesByRow) {
    super(batch);
    this.leaves = leavesByRow;
  }

  /** The node id of the row's leaf in each tree, in the order of the model file. */
  public int[] indices(int row) {
    return leaves[row].clone();
  }
}
