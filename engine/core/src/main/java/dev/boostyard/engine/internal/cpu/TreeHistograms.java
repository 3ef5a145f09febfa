package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.device.Device.HistogramRange;
import dev.boostyard.engine.internal.device.Device.NodeHistogram;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import dev.boostyard.engine.internal.device.VectorSplitScanner.Histogram;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** The gradient pairs and histograms of each output that a tree fits. */
final class TreeHistograms {
  /** Outputs that are summed together: one, or those of a quad. */
  private record Part(int outputs, HistogramBuilder histograms) {}

  private final BinLayout layout;
  private final RowPartitioner partitioner;
  private final Kernels kernels;
  private final ThreadPool threads;
  private final boolean usesQuads;
  private final List<Part> parts = new ArrayList<>();
  private final List<PairArray> pairs = new ArrayList<>();

  TreeHistograms(
      BinnedDataset data,
      int leafSize,
      RowPartitioner partitioner,
      Kernels kernels,
      ThreadPool threads) {
    this.layout = data.layout();
    this.partitioner = partitioner;
    this.kernels = kernels;
    this.threads = threads;
    usesQuads =
        leafSize > 1 && data.bins() instanceof BinnedRows.Dense && data.rows() <= Quads.MOST;
    Scratch[] scratch =
        Stream.generate(Scratch::new).limit(threads.count()).toArray(Scratch[]::new);
    while (pairs.size() < leafSize) {
      int outputs = usesQuads ? Math.min(Quads.OUTPUTS, leafSize - pairs.size()) : 1;
      if (usesQuads) {
        long[] quads = new long[Quads.offset(data.rows())];
        for (int output = 0; output < outputs; output++) {
          pairs.add(PairArray.within(quads, output));
        }
      } else {
        pairs.add(PairArray.alone(data.rows()));
      }
      var histograms =
          new HistogramBuilder(
              outputs * layout.slots(), pairs.getLast().values(), partitioner, scratch, threads);
      parts.add(new Part(outputs, histograms));
    }
  }

  /** By output: where to put the pairs that are to be summed. */
  List<PairArray> pairs() {
    return pairs;
  }

  /** Takes the columns of the next tree. */
  void use(List<? extends ColumnGroup> groups) {
    for (Part part : parts) {
      part.histograms.use(usesQuads ? inQuads(groups, part.outputs) : groups);
    }
  }

  void build(List<NodeHistogram> nodes) {
    parts.forEach(part -> part.histograms.build(nodes));
  }

  /** Whether {@link #buildEach} would keep the threads busy. */
  boolean suitOneTaskEach(List<NodeHistogram> nodes) {
    return parts.getFirst().histograms.suitOneTaskEach(nodes);
  }

  /**
   * Sums each node and makes its subtraction in one task, which then gives both histograms' ids to
   * {@code whenBuilt}.
   */
  void buildEach(List<NodeHistogram> nodes, List<Subtraction> subtractions, IntConsumer whenBuilt) {
    parts.forEach(part -> part.histograms.allocate(nodes));
    float[] rows = new float[nodes.size()];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = partitioner.summedRows(nodes.get(i).node());
    }
    int[] largestFirst = FloatKeys.descendingOrder(rows, 0, rows.length);
    threads.forEach(
        nodes.size(),
        (task, worker) -> {
          Subtraction pair = subtractions.get(largestFirst[task]);
          for (Part part : parts) {
            part.histograms.buildAndSubtract(nodes.get(largestFirst[task]), pair, worker);
          }
          whenBuilt.accept(pair.parentHistogram());
          whenBuilt.accept(pair.childHistogram());
        });
  }

  private List<QuadColumnGroup> inQuads(List<? extends ColumnGroup> groups, int outputs) {
    return groups.stream()
        .map(
            group ->
                new QuadColumnGroup(
                    (DenseColumnGroup) group, outputs, layout, partitioner, kernels))
        .toList();
  }

  void subtract(List<Subtraction> subtractions) {
    parts.forEach(part -> part.histograms.subtract(subtractions));
  }

  long[] ofOnlyOutput(int histogramId) {
    return parts.getFirst().histograms.get(histogramId);
  }

  /** By output. */
  List<Histogram> get(int histogramId) {
    List<Histogram> byOutput = new ArrayList<>();
    for (Part part : parts) {
      for (int output = 0; output < part.outputs; output++) {
        byOutput.add(new Histogram(part.histograms.get(histogramId), output * layout.slots()));
      }
    }
    return byOutput;
  }

  void read(HistogramRange range, long[] into) {
    copy(range, (sums, at, offset, count) -> System.arraycopy(sums, at, into, offset, count));
  }

  void write(HistogramRange range, long[] from) {
    copy(range, (sums, at, offset, count) -> System.arraycopy(from, offset, sums, at, count));
  }

  /** Visits what each part holds of a range, with its place in the caller's array. */
  private void copy(HistogramRange range, ColumnGroup.Sink copy) {
    int first = 0;
    for (Part part : parts) {
      int end = first + part.outputs * layout.slots();
      int from = Math.max(first, range.from());
      int to = Math.min(end, range.to());
      if (from < to) {
        copy.take(
            part.histograms.get(range.histogramId()),
            HistogramLayout.offset(from - first),
            range.offset() + HistogramLayout.offset(from - range.from()),
            HistogramLayout.length(to - from));
      }
      first = end;
    }
  }
}
