package dev.boostyard.engine.internal.binning;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * This node's training rows as bins, with the cuts and dictionaries that all nodes share. Nothing
 * writes to it and it holds no state of a run, so any number of runs can train on it.
 *
 * @param signature of all the columns that were read; null if the tables had none
 * @param classLabels by class number; empty if the labels are used as they stand
 * @param baseMargins {@code [output][row]}: the {@code base_margin} columns, or the margins of a
 *     continued model, whose thresholds need not be cuts; empty if rows start from the intercept
 */
public record BinnedDataset(
    FeatureSet features,
    @Nullable Signature signature,
    List<String> classLabels,
    BinLayout layout,
    BinnedRows bins,
    Targets targets,
    float[][] baseMargins) {

  public int rows() {
    return bins.rows();
  }

  /** New margins from before a run's first tree, as {@code [output][row]}. */
  public float[][] startingMargins(float[] intercept) {
    return Rows.startingMargins(baseMargins, intercept, rows());
  }

  /**
   * Those rows, under the same cuts, dictionaries and classes. All nodes must call this together.
   *
   * <p>It copies their bins and targets. A run on the result then costs what its rows cost, and
   * cannot see the label of any other row.
   */
  public BinnedDataset select(RowSubset subset, ExecutionContext context) {
    int[] kept =
        IntStream.range(0, rows()).filter(row -> subset.contains(targets.ids()[row])).toArray();
    long totalRows = context.sum(kept.length);

    if (totalRows == 0) {
      throw DATA.error(
          "the subset holds none of the %s training rows".formatted(targets.totalRows()));
    }
    return select(kept, targets.select(kept, totalRows), context.threads());
  }

  /** A copy of these rows, whose targets are at hand. */
  public BinnedDataset select(int[] kept, Targets theirs, ThreadPool threads) {
    return new BinnedDataset(
        features,
        signature,
        classLabels,
        layout,
        bins.select(kept, threads),
        theirs,
        Targets.select(baseMargins, kept));
  }
}
