package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.device.SplitScanner;
import dev.boostyard.engine.internal.device.Workload;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.objective.Gradients;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Trains on this node's threads. */
public final class CpuDevice implements Device {
  /** About how many slots one task scans for a split. */
  private static final int SLOTS_PER_SCAN = 1 << 13;

  private final Workload workload;
  private final BinLayout layout;
  private final Gradients gradients;
  private final TreeGradients treeGradients;
  private final RowLists lists;
  private final List<Panel> panels;
  private final HistogramShelves shelves;
  private GradientScale scale = GradientScale.covering(new Extremes(0, 0), 0);

  public CpuDevice(Workload workload) {
    this(workload, Kernels.best());
  }

  public CpuDevice(Workload workload, Kernels kernels) {
    this.workload = workload;
    layout = workload.layout();
    gradients = new Gradients(workload.margins().length, workload.rows().rows());
    treeGradients = new TreeGradients(gradients, workload.targets().ids(), workload.threads());
    switch (workload.rows()) {
      case BinnedRows.Dense dense -> {
        lists = new RowLists(layout, dense.rows(), _ -> dense, kernels, workload.threads());
        panels = DensePanel.pack(layout, dense, lists, kernels, workload.threads());
      }
      case BinnedRows.Sparse sparse -> {
        var bands = new SparseBands(sparse, workload.threads());
        lists = new RowLists(layout, sparse.rows(), bands::holding, kernels, workload.threads());
        panels = bands.panels(lists, kernels);
      }
    }
    shelves = new HistogramShelves(panels, layout.slots(), lists, workload.threads());
  }

  @Override
  public float[][] margins() {
    return workload.margins();
  }

  @Override
  public void computeGradients(int round) {
    workload.objective().differentiate(round, margins(), gradients);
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
    panels.forEach(panel -> panel.use(used));
    lists.reset();
    return treeGradients.toFixedPoint(treeScale);
  }

  @Override
  public void buildHistograms(List<Shelved> nodes) {
    shelves.build(nodes, treeGradients.pairs());
  }

  @Override
  public void readHistogram(int shelf, long[] into, int offset) {
    System.arraycopy(shelves.get(shelf), 0, into, offset, 2 * layout.slots());
  }

  @Override
  public void writeHistogram(int shelf, long[] from, int offset) {
    System.arraycopy(from, offset, shelves.get(shelf), 0, 2 * layout.slots());
  }

  @Override
  public void subtractHistograms(List<Subtraction> subtractions) {
    shelves.subtract(subtractions);
  }

  @Override
  public List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    int parts = Math.clamp(layout.slots() / SLOTS_PER_SCAN, 1, 4 * workload.threads().count());
    List<Optional<Split>> found =
        new ArrayList<>(Collections.nCopies(queries.size() * parts, Optional.empty()));
    workload
        .threads()
        .forEach(
            found.size(),
            (task, _) -> {
              SplitQuery query = queries.get(task / parts);
              long columns = query.columns().length;
              int part = task % parts;
              var scanner =
                  new SplitScanner(
                      layout, workload.rules(), scale, query, shelves.get(query.shelf()), true);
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
  public long[] partition(List<Division> divisions) {
    return lists.partition(divisions);
  }

  @Override
  public void addToMargins(int output, int[] leaves, float[] values) {
    float[] margins = margins()[output];
    int[] order = lists.order();
    workload
        .threads()
        .forEach(
            lists.lanes(),
            (lane, _) -> {
              for (int i = 0; i < leaves.length; i++) {
                add(
                    values[i],
                    order,
                    lists.from(leaves[i], lane),
                    lists.to(leaves[i], lane),
                    margins);
              }
            });
  }

  private static void add(float value, int[] order, int from, int to, float[] margins) {
    for (int i = from; i < to; i++) {
      margins[order[i]] += value;
    }
  }

  @Override
  public void close() {}
}
