package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.device.SplitScanner;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.objective.Gradients;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Trains on this node's threads. */
public final class CpuDevice implements Device {
  /** About how many slots one task scans for a split. */
  private static final int SLOTS_PER_SCAN = 1 << 13;

  private final BinLayout layout;
  private final Gradients gradients;
  private final TreeGradients treeGradients;
  private final RowPartitioner partitioner;
  private final Function<boolean[], List<? extends ColumnGroup>> groupsHolding;
  private final HistogramBuilder histograms;
  private RunState run;
  private List<? extends ColumnGroup> groups = List.of();
  private GradientScale scale = GradientScale.covering(new Extremes(0, 0), 0);

  public CpuDevice(BinnedDataset data, RunState run) {
    this(data, run, Kernels.best());
  }

  public CpuDevice(BinnedDataset data, RunState run, Kernels kernels) {

    this.run = run;
    layout = data.layout();
    gradients = new Gradients(run.margins().length, data.rows());
    treeGradients = new TreeGradients(gradients, data.targets().ids(), run.threads());
    switch (data.bins()) {
      case BinnedRows.Dense dense -> {
        partitioner = new RowPartitioner(layout, dense.rows(), _ -> dense, kernels, run.threads());
        groupsHolding =
            new GroupedDenseRows(layout, dense, partitioner, kernels, run.threads())::columnGroups;
      }
      case BinnedRows.Sparse sparse -> {
        var grouped = new GroupedSparseRows(sparse, run.threads());
        partitioner =
            new RowPartitioner(layout, sparse.rows(), grouped::holding, kernels, run.threads());
        List<ColumnGroup> all = grouped.columnGroups(partitioner, kernels);
        groupsHolding = _ -> all; // Skipping an entry would cost as much as adding it.
      }
    }
    histograms = new HistogramBuilder(layout.slots(), partitioner, run.threads());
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
  }

  @Override
  public Tally tallyImportance(int output, float threshold, FixedPoint importanceScale) {
    return treeGradients.tallyImportance(output, threshold, importanceScale);
  }

  @Override
  public Extremes sample(int output, RowSample sample) {
    return treeGradients.sample(output, sample);
  }

  @Override
  public GradientSum startTree(GradientScale treeScale, int[] columns) {
    scale = treeScale;
    boolean[] used = new boolean[layout.columns()];
    for (int column : columns) {
      used[column] = true;
    }
    groups = groupsHolding.apply(used);
    GradientSum total = treeGradients.toFixedPoint(treeScale);
    boolean leavesRowsOut = treeGradients.isSampled() || run.objective().leavesRowsOut();
    partitioner.reset(leavesRowsOut ? treeGradients.pairs() : null);
    return total;
  }

  @Override
  public void buildHistograms(List<NodeHistogram> nodes) {
    histograms.build(nodes, groups, treeGradients.pairs());
  }

  @Override
  public void readHistogram(int histogramId, long[] into, int offset) {
    System.arraycopy(
        histograms.get(histogramId), 0, into, offset, HistogramLayout.length(layout.slots()));
  }

  @Override
  public void writeHistogram(int histogramId, long[] from, int offset) {
    System.arraycopy(
        from, offset, histograms.get(histogramId), 0, HistogramLayout.length(layout.slots()));
  }

  @Override
  public void subtractHistograms(List<Subtraction> subtractions) {
    histograms.subtract(subtractions);
  }

  @Override
  public List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    int parts = Math.clamp(layout.slots() / SLOTS_PER_SCAN, 1, 4 * run.threads().count());
    List<Optional<Split>> found =
        new ArrayList<>(Collections.nCopies(queries.size() * parts, Optional.empty()));
    run.threads()
        .forEach(
            found.size(),
            (task, _) -> {
              SplitQuery query = queries.get(task / parts);
              long columns = query.columns().length;
              int part = task % parts;
              var scanner =
                  new SplitScanner(
                      layout, run.rules(), scale, query, histograms.get(query.histogramId()), true);
              found.set(
                  task,
                  scanner.scan(
                      (int) (columns * part / parts), (int) (columns * (part + 1) / parts)));
            });
    List<Optional<Split>> best = new ArrayList<>();
    for (int from = 0; from < found.size(); from += parts) {
      best.add(
          found.subList(from, from + parts).stream()
              .flatMap(Optional::stream)
              .reduce((earlier, later) -> later.gain() > earlier.gain() ? later : earlier));
    }
    return best;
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
    partitioner.reset(null);
  }

  @Override
  public void close() {}
}
