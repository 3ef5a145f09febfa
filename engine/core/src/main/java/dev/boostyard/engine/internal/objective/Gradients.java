package dev.boostyard.engine.internal.objective;

/** First and second derivatives of the loss, as {@code [output][row]}. */
public record Gradients(float[][] gradients, float[][] hessians) {
  /** XGBoost's floor under hessians that would otherwise vanish. */
  public static final float LEAST_HESSIAN = 1e-16f;

  public Gradients(int outputs, int rows) {
    this(new float[outputs][rows], new float[outputs][rows]);
  }

  void set(int output, int row, float gradient, float hessian, float weight) {
    gradients[output][row] = gradient * weight;
    hessians[output][row] = hessian * weight;
  }
}
