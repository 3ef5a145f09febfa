package dev.boostyard.engine;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.model.Link;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows with the margins that the trees so far give them: what a {@link CustomObjective} or {@link
 * CustomMetric} works on. Rows of weight 0, and those dropped for a missing label, are left out.
 *
 * <p>The arrays are copies that belong to this object, so a function may write to them. Each is
 * made when it is first asked for, which must be during the call and by the calling thread.
 */
public final class ScoredRows {
  private final String set;
  private final int iteration;
  private final Targets targets;
  private final float[][] engineMargins;
  private final Link link;

  private long @Nullable [] rowNumbers;
  private float @Nullable [][] labels;
  private float @Nullable [] weights;
  private int @Nullable [] queries;
  private float @Nullable [][] margins;
  private float @Nullable [][] predictions;

  ScoredRows(String set, int iteration, Targets targets, float[][] margins, Link link) {
    this.set = set;
    this.iteration = iteration;
    this.targets = targets;
    this.engineMargins = margins;
    this.link = link;
  }

  /** The set that they belong to, as metrics name it; for an objective, always {@code train}. */
  public String set() {
    return set;
  }

  /** The round that is being boosted or scored: from 0, and counting a continued model's rounds. */
  public int iteration() {
    return iteration;
  }

  public int size() {
    return targets.rows();
  }

  /**
   * Each row's position in the table that it came from, for looking up more about it. Folds and
   * {@code validation} come from the training table.
   */
  public long[] rowNumbers() {
    if (rowNumbers == null) {
      rowNumbers = targets.ids().clone();
    }
    return rowNumbers;
  }

  /** As {@code [column][row]}: class numbers for classes, and lower then upper for bounds. */
  public float[][] labels() {
    if (labels == null) {
      labels = copy(targets.labels());
    }
    return labels;
  }

  /** All 1 without a weight column. */
  public float[] weights() {
    if (weights == null) {
      weights = new float[size()];
      for (int row = 0; row < weights.length; row++) {
        weights[row] = targets.weight(row);
      }
    }
    return weights;
  }

  /** Where each query's rows start, and where the last one's end; empty without a {@code qid}. */
  public int[] queries() {
    if (queries == null) {
      int[] starts = targets.queries();
      queries = starts == null ? new int[0] : starts.clone();
    }
    return queries;
  }

  /** The scores before the link function, as {@code [output][row]}. */
  public float[][] margins() {
    if (margins == null) {
      margins = copy(engineMargins);
    }
    return margins;
  }

  /** The same after it. {@code multi:softmax} gives probabilities here. */
  public float[][] predictions() {
    if (predictions == null) {
      predictions = copy(engineMargins);
      link.toPredictions(predictions, 0, size());
    }
    return predictions;
  }

  private static float[][] copy(float[][] values) {
    return Arrays.stream(values).map(float[]::clone).toArray(float[][]::new);
  }
}
