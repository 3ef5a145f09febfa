package dev.boostyard.engine;

import dev.boostyard.engine.internal.predict.Batch;
import java.util.List;
import java.util.Map;

/** What a {@link Predictor} found for a table. Rows count from 0, in the table's order. */
public abstract sealed class RowResults
    permits Prediction, Leaves, Contributions, Interactions, PartialDependence {
  private final int rows;
  private final List<String> warnings;
  private final Map<String, Long> unseenCategories;

  RowResults(Batch batch) {
    rows = batch.rows();
    warnings = batch.warnings();
    unseenCategories = batch.unseenCells();
  }

  /** For rows that training has read. */
  RowResults(int rows) {
    this.rows = rows;
    warnings = List.of();
    unseenCategories = Map.of();
  }

  public int rows() {
    return rows;
  }

  /** What the user should be told: unseen categories, or columns matched only by their order. */
  public List<String> warnings() {
    return warnings;
  }

  /** By feature, how many cells held a category that the model does not know. */
  public Map<String, Long> unseenCategories() {
    return unseenCategories;
  }
}
