package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;

/**
 * Exact SHAP values: XGBoost's {@code pred_contribs}. For each of the model's outputs, a row's bias
 * and values add up to its margin.
 */
public final class Contributions extends RowResults {
  private final float[][][] values;
  private final float[][] biases;

  Contributions(Batch batch, float[][][] valuesByRow, float[][] biasesByOutput) {
    super(batch);
    this.values = valuesByRow;
    this.biases = biasesByOutput;
  }

  /** What each feature adds to the margin, in the model's order of features. */
  public float[] values(int row, int output) {
    return values[row][output].clone();
  }

  /** The margin to expect when no feature is known. */
  public float bias(int row, int output) {
    return biases[output][row];
  }
}
