package dev.boostyard.engine;

/**
 * A loss of your own, in place of that of the parameter {@code objective}. That parameter still
 * says what labels may be, how many outputs there are, and how margins become predictions.
 *
 * <p>Each node calls it once a round with its own rows. The model is the same on any gang if a
 * row's derivatives depend only on that row, or on its query. With folds or a search, several
 * threads may call it at once, each for another model.
 *
 * {@snippet :
 * CustomObjective squaredError = rows -> {
 *   float[] gradients = new float[rows.size()];
 *   float[] hessians = new float[rows.size()];
 *   for (int row = 0; row < rows.size(); row++) {
 *     gradients[row] = (rows.margins()[0][row] - rows.labels()[0][row]) * rows.weights()[row];
 *     hessians[row] = rows.weights()[row];
 *   }
 *   return new CustomObjective.Derivatives(gradients, hessians);
 * };
 * }
 */
@FunctionalInterface
public interface CustomObjective {
  /**
   * The loss's first and second derivatives by the margin, as {@code [output][row]}. They must be
   * finite, and already multiplied by the rows' weights. A negative hessian counts as 0. The engine
   * copies them, so the arrays may be used again.
   */
  record Derivatives(float[][] gradients, float[][] hessians) {
    /** For a model with one output. */
    public Derivatives(float[] gradients, float[] hessians) {
      this(new float[][] {gradients}, new float[][] {hessians});
    }
  }

  /** What it throws ends training. It is not called on a node that has no rows. */
  Derivatives differentiate(ScoredRows rows);
}
