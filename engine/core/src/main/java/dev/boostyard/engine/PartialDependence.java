package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;
import java.util.List;

/**
 * For each point of a grid, the mean result of a table's rows with their features set to that
 * point's values. This is scikit-learn's {@code partial_dependence} with {@code method="brute"}.
 */
public final class PartialDependence extends RowResults {
  private final List<Axis> grid;
  private final double[][] averages;

  PartialDependence(Batch batch, List<Axis> grid, double[][] averagesByOutput) {
    super(batch);
    this.grid = List.copyOf(grid);
    this.averages = averagesByOutput;
  }

  /** One axis or two. */
  public List<Axis> grid() {
    return grid;
  }

  /** As many as the model has. Those of {@code multi:softmax} are its classes' probabilities. */
  public int outputs() {
    return averages.length;
  }

  /** By point. With two axes, the second one's values change fastest. */
  public double[] averages(int output) {
    return averages[output].clone();
  }
}
