package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.MappedRows;
import dev.boostyard.engine.internal.cpu.TreeGradients.Importance;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.objective.Gradients;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Trains on this node's threads. */
public final class CpuDevice implements Device {

  private final BinLayout layout;
  private final Gradients gradients;
  private final int leafSize;

  /** One for each value of a leaf. */
  private final List<TreeGradients> treeGradients;

  private final TreeHistograms histograms;

  private final RowPartitioner partitioner;
  private final Function<boolean[], List<? extends ColumnGroup>> groupsHolding;

  private RunState run;
  private int[] treeColumns = {};

  private List<GradientScale> scales = List.of();

  /** With vector leaves, the lengths of each row's gradients and hessians, once they are needed. */
  private @Nullable Importance lengths;

  public CpuDevice(BinnedDataset data, RunState run) {
    this(data, run, Kernels.best());
  }

  public CpuDevice(BinnedDataset data, RunState run, Kernels kernels) {

    this.run = run;
    layout = data.layout();
    gradients = new Gradients(run.margins().length, data.rows());
    leafSize = run.leafSize();

    switch (data.bins()) {
      case BinnedRows.Dense dense -> {
        partitioner = new RowPartitioner(layout, dense.rows(), _ -> dense, kernels, run.threads());
        groupsHolding =
            new GroupedDenseRows(layout, dense, partitioner, kernels, run.threads())::columnGroups;
      }
      case MappedRows mapped -> {
        partitioner =
            new RowPartitioner(layout, mapped.rows(), _ -> mapped, kernels, run.threads());
        groupsHolding =
            new GroupedMappedRows(layout, mapped, partitioner, kernels, run.threads())
                ::columnGroups;
      }
      case BinnedRows.Sparse sparse -> {
        var grouped = new GroupedSparseRows(sparse, run.threads());
        partitioner =
            new RowPartitioner(layout, sparse.rows(), grouped::holding, kernels, run.threads());
        List<ColumnGroup> all = grouped.columnGroups(partitioner, kernels);
        groupsHolding = _ -> all; // Skipping an entry would cost as much as adding it.
      }
    }
    histograms = new TreeHistograms(data, leafSize, partitioner, kernels, run.threads());
    treeGradients =
        histograms.pairs().stream()
            .map(pairs -> new TreeGradients(gradients, data.targets().ids(), pairs, run.threads()))
            .toList();
  }

  @Override
  public void switchTo(RunState other) {
    run = other;
  }

  @Override
  public float[][] margins() {
    return run.margins();
  }

  @Override
  public void computeGradients(int round) {
    run.objective().differentiate(round, margins(), gradients);
    lengths = null;
  }

  @Override
  public Tally tallyImportance(int output, float threshold, FixedPoint importanceScale) {
    return treeGradients
        .getFirst()
        .tallyImportance(importanceOf(output, true), threshold, importanceScale);
  }

  private Importance importanceOf(int output, boolean isUsed) {
    if (leafSize == 1 || !isUsed) {
      return new Importance(gradients.gradients()[output], gradients.hessians()[output]);
    }
    if (lengths == null) {
      lengths = new Importance(lengthsOf(gradients.gradients()), lengthsOf(gradients.hessians()));
    }
    return lengths;
  }

  private float[] lengthsOf(float[][] byOutput) {
    float[] byRow = new float[byOutput[0].length];
    run.threads()
        .forRanges(
            byRow.length,
            ExecutionContext.ROWS_PER_TASK,
            (from, to, _) -> {
              for (int row = from; row < to; row++) {
                double squares = 0;
                for (float[] values : byOutput) {
                  squares += (double) values[row] * values[row];
                }
                byRow[row] = RowSample.length(squares);
              }
            });
    return byRow;
  }

  @Override
  public List<Extremes> sample(int output, RowSample sample) {
    Importance importance = importanceOf(output, sample.threshold() > 0);
    List<Extremes> extremes = new ArrayList<>();
    for (int i = 0; i < leafSize; i++) {
      extremes.add(treeGradients.get(i).sample(output + i, importance, sample));
    }
    return extremes;
  }

  @Override
  public List<GradientSum> startTree(List<GradientScale> treeScales, int[] columns) {
    scales = treeScales;
    if (!Arrays.equals(columns, treeColumns)) {
      treeColumns = columns;
      boolean[] used = new boolean[layout.columns()];
      for (int column : columns) {
        used[column] = true;
      }
      histograms.use(groupsHolding.apply(used));
    }
    List<GradientSum> totals = new ArrayList<>();
    for (int i = 0; i < leafSize; i++) {
      totals.add(treeGradients.get(i).toFixedPoint(scales.get(i)));
    }
    boolean leavesRowsOut = treeGradients.getFirst().isSampled() || run.objective().leavesRowsOut();
    partitioner.reset(leavesRowsOut ? histograms.pairs() : List.of());
    return totals;
  }

  @Override
  public void buildHistograms(List<NodeHistogram> nodes) {
    histograms.build(nodes);
  }

  @Override
  public void readHistograms(List<HistogramRange> ranges, long[] into) {
    ranges.forEach(range -> histograms.read(range, into));
  }

  @Override
  public void writeHistograms(List<HistogramRange> ranges, long[] from) {
    ranges.forEach(range -> histograms.write(range, from));
  }

  @Override
  public void subtractHistograms(List<Subtraction> subtractions) {
    histograms.subtract(subtractions);
  }

  @Override
  public List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    return new SplitSearch(layout, run, scales, histograms).findSplits(queries);
  }

  @Override
  public List<Optional<Split>> buildAndFindSplits(
      List<NodeHistogram> nodes, List<Subtraction> subtractions, List<SplitQuery> queries) {
    return nodes.size() == subtractions.size() && histograms.suitOneTaskEach(nodes)
        ? new SplitSearch(layout, run, scales, histograms)
            .buildAndFindSplits(nodes, subtractions, queries)
        : Device.super.buildAndFindSplits(nodes, subtractions, queries);
  }

  @Override
  public long[] partition(List<NodeSplit> splits) {
    return partitioner.partition(splits);
  }

  @Override
  public void addToMargins(int output, int[] leaves, float[] values) {
    partitioner.addByNode(leaves, values, margins()[output]);
  }

  @Override
  public void resetRows() {
    partitioner.reset(List.of());
  }

  @Override
  public void close() {}
}
