package dev.boostyard.engine.internal.dataset;

import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What objectives and metrics know of this node's rows. Rows of weight 0 are not among them.
 *
 * @param ids each row's number in the whole dataset
 * @param totalRows the rows of all nodes
 * @param labels {@code [column][row]}: class numbers for classes, and lower then upper for bounds
 * @param weights null if every row weighs 1
 * @param queries null, or where each query's rows start and where the last query's end
 */
public record Targets(
    long[] ids,
    long totalRows,
    float[][] labels,
    float @Nullable [] weights,
    int @Nullable [] queries) {

  public int rows() {
    return ids.length;
  }

  public float weight(int row) {
    return weights == null ? 1 : weights[row];
  }

  /** The label that an output is fitted to: its own, or the only one. */
  public float[] labelOf(int output) {
    return labels[labels.length == 1 ? 0 : output];
  }

  /**
   * A copy of some rows. A query keeps those of its rows that are among them.
   *
   * @param kept ascending
   * @param keptInAll how many rows all nodes keep
   */
  public Targets select(int[] kept, long keptInAll) {
    return new Targets(
        Arrays.stream(kept).mapToLong(row -> ids[row]).toArray(),
        keptInAll,
        select(labels, kept),
        weights == null ? null : select(weights, kept),
        queries == null
            ? null
            : Arrays.stream(queries).map(start -> countBelow(kept, start)).distinct().toArray());
  }

  /** Some rows of {@code [column][row]}. */
  public static float[][] select(float[][] columns, int[] kept) {
    return Arrays.stream(columns).map(column -> select(column, kept)).toArray(float[][]::new);
  }

  private static float[] select(float[] column, int[] kept) {
    float[] copy = new float[kept.length];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = column[kept[i]];
    }
    return copy;
  }

  private static int countBelow(int[] ascending, int limit) {
    int found = Arrays.binarySearch(ascending, limit);
    return found < 0 ? -found - 1 : found;
  }

  /** The weight of all rows of all nodes. */
  public double totalWeight(ExecutionContext context) {
    return weights == null
        ? totalRows
        : weightedSum(context, (from, to, terms) -> Arrays.fill(terms, 0, to - from, 1));
  }

  /** Σ weight · term, over the rows of all nodes. */
  public double weightedSum(ExecutionContext context, ExactSum.Batch batch) {
    return ExactSum.ofBatches(
        context,
        rows(),
        (from, to, terms) -> {
          batch.compute(from, to, terms);
          if (weights != null) {
            weigh(weights, from, to, terms);
          }
        });
  }

  private static void weigh(float[] weights, int from, int to, double[] terms) {
    for (int i = 0; i < to - from; i++) {
      terms[i] *= weights[from + i];
    }
  }

  /** The scale at which all nodes turn weights into integers. */
  public FixedPoint weightScale(ExecutionContext context) {
    float largest = weights == null && rows() > 0 ? 1 : 0;
    for (int row = 0; weights != null && row < rows(); row++) {
      largest = Math.max(largest, weights[row]);
    }
    return FixedPoint.covering(context.largestPowerOfTwo(largest), totalRows);
  }
}
