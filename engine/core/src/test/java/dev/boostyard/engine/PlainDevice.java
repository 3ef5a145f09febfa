package dev.boostyard.engine;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.Screening;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.device.SplitScanner;
import dev.boostyard.engine.internal.device.VectorSplitScanner;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.objective.Gradients;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The oracle for every fast device, on a gang of one: no threads, packing, SIMD sums, row lists,
 * subtraction or screening of splits.
 */
final class PlainDevice implements Device {
  private final BinnedDataset data;
  private RunState run;
  private final BinLayout layout;
  private final int rows;
  private final Gradients all;

  // As [component][row].
  private final float[][] gradients;
  private final float[][] hessians;

  private final int[] nodeOf;
  private final Map<Integer, long[][]> histograms = new HashMap<>();
  private List<GradientScale> scales;

  PlainDevice(BinnedDataset data, RunState run) {
    this.data = data;
    this.run = run;
    layout = data.layout();
    rows = data.rows();
    all = new Gradients(run.margins().length, rows);
    gradients = new float[run.leafSize()][rows];
    hessians = new float[run.leafSize()][rows];
    nodeOf = new int[rows];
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
    run.objective().differentiate(round, margins(), all);
  }

  @Override
  public Tally tallyImportance(int output, float threshold, FixedPoint importanceScale) {
    long reaching = 0;
    long sumBelow = 0;
    for (int row = 0; row < rows; row++) {
      float importance =
          RowSample.importance(
              length(all.gradients(), output, row), length(all.hessians(), output, row));
      if (importance >= threshold) {
        reaching++;
      } else {
        sumBelow += importanceScale.round(importance);
      }
    }
    return new Tally(reaching, sumBelow);
  }

  @Override
  public List<Extremes> sample(int output, RowSample sample) {
    return IntStream.range(0, run.leafSize()).mapToObj(i -> sample(output, i, sample)).toList();
  }

  private Extremes sample(int output, int component, RowSample sample) {
    var largest = new Extremes(0, 0);
    for (int row = 0; row < rows; row++) {
      float divisor =
          sample.divisor(
              data.targets().ids()[row],
              length(all.gradients(), output, row),
              length(all.hessians(), output, row));
      gradients[component][row] =
          divisor == 0 ? 0 : all.gradients()[output + component][row] / divisor;
      hessians[component][row] =
          divisor == 0 ? 0 : all.hessians()[output + component][row] / divisor;
      largest =
          new Extremes(
              Math.max(largest.gradient(), Math.abs(gradients[component][row])),
              Math.max(largest.hessian(), Math.abs(hessians[component][row])));
    }
    return largest;
  }

  private float length(float[][] values, int output, int row) {
    double squares = 0;
    for (int i = output; i < output + run.leafSize(); i++) {
      squares += (double) values[i][row] * values[i][row];
    }
    return RowSample.length(squares);
  }

  @Override
  public List<GradientSum> startTree(List<GradientScale> treeScales, int[] columns) {
    scales = treeScales;
    Arrays.fill(nodeOf, 0);
    return IntStream.range(0, run.leafSize())
        .mapToObj(
            i ->
                new GradientSum(
                    rowsOf(0).mapToLong(row -> gradient(i, row)).sum(),
                    rowsOf(0).mapToLong(row -> hessian(i, row)).sum()))
        .toList();
  }

  @Override
  public void buildHistograms(List<NodeHistogram> nodes) {
    nodes.forEach(node -> histograms.put(node.histogramId(), histogram(node.node())));
  }

  @Override
  public void subtractHistograms(List<Subtraction> subtractions) {
    subtractions.forEach(
        subtraction ->
            histograms.put(subtraction.parentHistogram(), histogram(subtraction.sibling())));
  }

  @Override
  public void readHistograms(List<HistogramRange> ranges, long[] into) {
    throw new UnsupportedOperationException("the plain device trains alone");
  }

  @Override
  public void writeHistograms(List<HistogramRange> ranges, long[] from) {
    throw new UnsupportedOperationException("the plain device trains alone");
  }

  @Override
  public List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    return queries.stream().map(this::findSplit).toList();
  }

  private Optional<Split> findSplit(SplitQuery query) {
    long[][] sums = histograms.get(query.histogramId());
    int columns = query.columns().length;
    return sums.length == 1
        ? new SplitScanner(layout, run.rules(), scales.getFirst(), query, sums[0], Screening.NONE)
            .scan(0, columns)
        : new VectorSplitScanner(
                layout,
                run.rules(),
                scales,
                query,
                Arrays.stream(sums).map(each -> new VectorSplitScanner.Histogram(each, 0)).toList())
            .unscreened()
            .scan(0, columns);
  }

  @Override
  public long[] partition(List<NodeSplit> splits) {
    for (NodeSplit split : splits) {
      int column = split.condition().column();
      byte[] sides = split.condition().sides(layout.bins()[column]);
      rowsOf(split.node())
          .forEach(row -> nodeOf[row] = split.left() + sides[data.bins().bin(row, column)]);
    }
    return splits.stream().mapToLong(split -> rowsOf(split.left()).count()).toArray();
  }

  @Override
  public void addToMargins(int output, int[] leaves, float[] values) {
    for (int row = 0; row < rows; row++) {
      margins()[output][row] += values[Arrays.binarySearch(leaves, nodeOf[row])];
    }
  }

  @Override
  public void resetRows() {
    Arrays.fill(nodeOf, 0);
  }

  @Override
  public void close() {}

  private long[][] histogram(int node) {
    return IntStream.range(0, run.leafSize())
        .mapToObj(i -> histogram(node, i))
        .toArray(long[][]::new);
  }

  private long[] histogram(int node, int component) {
    long[] histogram = new long[HistogramLayout.length(layout.slots())];
    for (int row : rowsOf(node).toArray()) {
      for (int column = 0; column < layout.columns(); column++) {
        int bin = data.bins().bin(row, column);
        if (bin < layout.bins()[column]) {
          HistogramLayout.add(
              histogram,
              layout.firstSlots()[column] + bin,
              gradient(component, row),
              hessian(component, row));
        }
      }
    }
    return histogram;
  }

  private IntStream rowsOf(int node) {
    return IntStream.range(0, rows).filter(row -> nodeOf[row] == node);
  }

  private long gradient(int component, int row) {
    return scales.get(component).gradient().round(gradients[component][row]);
  }

  private long hessian(int component, int row) {
    GradientScale scale = scales.get(component);
    long units = scale.hessian().roundKeepingPositive(hessians[component][row]);
    return scale.count().isOn() ? scale.count().mark(units) : units;
  }
}
