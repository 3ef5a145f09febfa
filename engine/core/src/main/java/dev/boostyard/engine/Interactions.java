package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;
import java.util.Arrays;

/**
 * Exact SHAP interaction values: XGBoost's {@code pred_interactions}, without its last line and
 * column, which hold only the bias.
 */
public final class Interactions extends RowResults {
  private final int features;
  private final float[][][] matrices;
  private final float[][] biases;

  Interactions(Batch batch, int features, float[][][] matricesByRow, float[][] biasesByOutput) {
    super(batch);
    this.features = features;
    this.matrices = matricesByRow;
    this.biases = biasesByOutput;
  }

  /**
   * A symmetric matrix, in the model's order of features. What two features add only together is
   * halved between their two cells, and the diagonal has what each adds alone. So a line adds up to
   * its feature's {@linkplain Contributions SHAP value}.
   */
  public float[][] values(int row, int output) {
    float[] matrix = matrices[row][output];
    float[][] lines = new float[features][];
    Arrays.setAll(lines, i -> Arrays.copyOfRange(matrix, i * features, (i + 1) * features));
    return lines;
  }

  /** The margin to expect when no feature is known. */
  public float bias(int row, int output) {
    return biases[output][row];
  }
}
