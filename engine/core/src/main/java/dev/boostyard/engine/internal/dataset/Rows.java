package dev.boostyard.engine.internal.dataset;

import dev.boostyard.engine.data.StoredColumn;
import dev.boostyard.engine.internal.matrix.FeatureSource;
import dev.boostyard.engine.internal.matrix.StoredFeatures;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * This node's rows of one set, checked and encoded.
 *
 * @param chunks the features, in the order of {@code targets}
 * @param baseMargins {@code [output][row]}; empty if rows start from the intercept
 */
public record Rows(List<FeatureSource> chunks, Targets targets, float[][] baseMargins) {
  /** Fewer do not pay for a walk through a tree of their own. */
  private static final int LEAST_ROWS = 2048;

  /**
   * Rows {@code from} to {@code to - 1} of a chunk, whose row 0 is the node's row {@code offset}.
   */
  public record Range(FeatureSource chunk, int offset, int from, int to) {}

  /** The rows in ranges of a size that suits one task. */
  public List<Range> ranges() {
    return ranges(ExecutionContext.ROWS_PER_TASK);
  }

  /** The rows in ranges of at most this size. */
  public List<Range> ranges(int size) {
    List<Range> ranges = new ArrayList<>();
    int offset = 0;
    for (FeatureSource chunk : chunks) {
      for (int from = 0; from < chunk.rows(); from += size) {
        ranges.add(new Range(chunk, offset, from, Math.min(chunk.rows(), from + size)));
      }
      offset += chunk.rows();
    }
    return ranges;
  }

  /** The columns that lie in a store. */
  public Stream<StoredColumn> storedColumns() {
    return chunks.stream()
        .flatMap(
            chunk ->
                chunk instanceof StoredFeatures stored
                    ? stored.columns().stream()
                    : Stream.empty());
  }

  /** The same rows as floats in the heap, where trees are applied soonest. */
  public Rows loaded() {
    return new Rows(
        chunks.stream().<FeatureSource>map(FeatureSource::load).toList(), targets, baseMargins);
  }

  /** The margins that a model gives these rows, as {@code [output][row]}. */
  public float[][] marginsOf(Ensemble model, ExecutionContext context) {
    float[][] margins = startingMargins(baseMargins, model.header().baseMargins(), targets.rows());
    if (!model.rounds().isEmpty()) {
      addTrees(new Forest(model.members()), margins, context);
    }
    return margins;
  }

  /** A copy of the base margins, or where there are none, the intercept for every row. */
  public static float[][] startingMargins(float[][] baseMargins, float[] intercept, int rows) {
    float[][] margins = new float[intercept.length][rows];
    for (int output = 0; output < margins.length; output++) {
      if (baseMargins.length == 0) {
        Arrays.fill(margins[output], intercept[output]);
      } else {
        System.arraycopy(baseMargins[output], 0, margins[output], 0, rows);
      }
    }
    return margins;
  }

  public void addTrees(Forest forest, float[][] margins, ExecutionContext context) {
    int share = Math.ceilDiv(targets.rows(), context.threads().count());
    List<Range> ranges = ranges(Math.clamp(share, LEAST_ROWS, ExecutionContext.ROWS_PER_TASK));
    context
        .threads()
        .forShares(
            ranges.size(),
            (index, _) -> {
              Range rows = ranges.get(index);
              forest.addTo(rows.chunk, rows.from, rows.to, margins, rows.offset);
            });
  }
}
