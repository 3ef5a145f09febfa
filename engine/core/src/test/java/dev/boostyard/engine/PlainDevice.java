package dev.boostyard.engine;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.device.SplitScanner;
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
  private final float[] gradients;
  private final float[] hessians;
  private final int[] nodeOf;
  private final Map<Integer, long[]> histograms = new HashMap<>();
  private GradientScale scale;

  PlainDevice(BinnedDataset data, RunState run) {
    this.data = data;
    this.run = run;
    layout = data.layout();
    rows = data.rows();
    all = new Gradients(run.margins().length, rows);
    gradients = new float[rows];
    hessians = new float[rows];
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
          RowSample.importance(all.gradients()[output][row], all.hessians()[output][row]);
      if (importance >= threshold) {
        reaching++;
      } else {
        sumBelow += importanceScale.round(importance);
      }
    }
    return new Tally(reaching, sumBelow);
  }

  @Override
  public Extremes sample(int output, RowSample sample) {
    var largest = new Extremes(0, 0);
    for (int row = 0; row < rows; row++) {
      float gradient = all.gradients()[output][row];
      float hessian = all.hessians()[output][row];
      float divisor = sample.divisor(data.targets().ids()[row], gradient, hessian);
      gradients[row] = divisor == 0 ? 0 : gradient / divisor;
      hessians[row] = divisor == 0 ? 0 : hessian / divisor;
      largest =
          new Extremes(
              Math.max(largest.gradient(), Math.abs(gradients[row])),
              Math.max(largest.hessian(), Math.abs(hessians[row])));
    }
    return largest;
  }

  @Override
  public GradientSum startTree(GradientScale treeScale, int[] columns) {
    scale = treeScale;
    Arrays.fill(nodeOf, 0);
    return new GradientSum(
        rowsOf(0).mapToLong(this::gradient).sum(), rowsOf(0).mapToLong(this::hessian).sum());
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
  public void readHistogram(int histogramId, long[] into, int offset) {
    throw new UnsupportedOperationException("the plain device trains alone");
  }

  @Override
  public void writeHistogram(int histogramId, long[] from, int offset) {
    throw new UnsupportedOperationException("the plain device trains alone");
  }

  @Override
  public List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    return queries.stream()
        .map(
            query ->
                new SplitScanner(
                        layout,
                        run.rules(),
                        scale,
                        query,
                        histograms.get(query.histogramId()),
                        false)
                    .scan(0, query.columns().length))
        .toList();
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

  private long[] histogram(int node) {
    long[] histogram = new long[HistogramLayout.length(layout.slots())];
    for (int row : rowsOf(node).toArray()) {
      for (int column = 0; column < layout.columns(); column++) {
        int bin = data.bins().bin(row, column);
        if (bin < layout.bins()[column]) {
          HistogramLayout.add(
              histogram, layout.firstSlots()[column] + bin, gradient(row), hessian(row));
        }
      }
    }
    return histogram;
  }

  private IntStream rowsOf(int node) {
    return IntStream.range(0, rows).filter(row -> nodeOf[row] == node);
  }

  private long gradient(int row) {
    return scale.gradient().round(gradients[row]);
  }

  private long hessian(int row) {
    return scale.hessian().roundKeepingPositive(hessians[row]);
  }
}
