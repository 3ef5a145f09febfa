package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import java.util.List;
import java.util.Optional;

/**
 * Holds this node's bins, margins, gradients, row lists and histograms, and works on them a batch
 * of tree nodes at a time. It decides nothing and knows of no other node: every sum that it returns
 * is of its own rows.
 *
 * <p>Histograms are laid out as {@code HistogramLayout} draws. The grower refers to each by an id
 * from its pool, and reuses the ids.
 *
 * <p>A tree fits {@link RunState#leafSize} outputs, from a given one on. Extremes, scales and sums
 * come as lists with an entry for each, and an id stands for as many histograms, one after another.
 */
public interface Device extends AutoCloseable {
  /** Makes the device that trains on some rows. */
  interface Factory {
    Device open(BinnedDataset data, RunState run);
  }

  /** A tree node and the id of its histogram. */
  record NodeHistogram(int node, int histogramId) {}

  /**
   * Subtracts a child's histogram from its parent's, which becomes that of node {@code sibling}.
   */
  record Subtraction(int parentHistogram, int childHistogram, int sibling) {}

  /**
   * Slots {@code from} to {@code to - 1} of a histogram, and the index at which an array holds
   * their longs. With vector leaves, the slots count on from one output to the next.
   */
  record HistogramRange(int histogramId, int from, int to, int offset) {}

  /** The rows of {@code node} go to {@code left} and {@code left + 1}. */
  record NodeSplit(int node, int left, SplitCondition condition) {}

  /** The largest absolute gradient and hessian; not finite if any is not. */
  record Extremes(float gradient, float hessian) {}

  /** How many rows' importance reaches a threshold, and the sum of the other rows' importance. */
  record Tally(long reaching, long sumBelow) {}

  /**
   * Turns, between trees, to another run on the same rows, and leaves this one's margins up to date
   * in its {@link RunState}. Both runs must say that they share their device.
   */
  void switchTo(RunState run);

  /** The current margins, as {@code [output][row]}; valid until the next {@link #addToMargins}. */
  float[][] margins();

  /** Runs code that writes to the arrays of {@link #margins}, and takes up what it wrote. */
  default void changeMargins(Runnable change) {
    change.run();
  }

  /** The device's own rows, for their metrics. */
  default DeviceSet trainingSet() {
    return this::margins;
  }

  /**
   * One of {@link RunState#evaluation}, if the device has taken over its margins. Those in the
   * {@link RawSet} are then out of date until the device switches to another run.
   */
  default Optional<DeviceSet> evaluationSet(RawSet set) {
    return Optional.empty();
  }

  /** Adds finished trees to the margins of the evaluation sets that it has taken over. */
  default void addToEvaluationSets(List<Member> trees) {}

  /** Computes the gradients of all outputs from the current margins. */
  void computeGradients(int round);

  /** Measures an output's gradients for gradient-based sampling: see {@link RowSample}. */
  Tally tallyImportance(int output, float threshold, FixedPoint scale);

  /** Takes a sample of an output's gradients for the next tree. */
  List<Extremes> sample(int output, RowSample sample);

  /**
   * Turns the sample into fixed point, puts all rows in node 0, and returns their sum. It may be
   * called again for the same sample, with other scales.
   *
   * @param columns ascending; the histograms of other columns may hold anything during this tree
   */
  List<GradientSum> startTree(List<GradientScale> scales, int[] columns);

  /** Sums each node's rows into its histogram, replacing what was there. */
  void buildHistograms(List<NodeHistogram> nodes);

  /**
   * How many histograms the device has room for: at least {@link RunState#poolSize}, which it is
   * given. The grower uses the least that any node of the gang answers.
   */
  default int histogramCapacity(int poolSize) {
    return poolSize;
  }

  /**
   * Copies ranges out with one wait, so that they can be summed with those of other nodes. There
   * may be thousands, which together cover most of a few histograms.
   */
  void readHistograms(List<HistogramRange> ranges, long[] into);

  /** Replaces ranges. The caller may reuse the array at once. */
  void writeHistograms(List<HistogramRange> ranges, long[] from);

  void subtractHistograms(List<Subtraction> subtractions);

  /** The split that {@link SplitScanner} would find for each query. */
  List<Optional<Split>> findSplits(List<SplitQuery> queries);

  /**
   * Builds, subtracts and finds splits, for a gang of one. A device may take each pair of siblings
   * through all three steps at once.
   */
  default List<Optional<Split>> buildAndFindSplits(
      List<NodeHistogram> nodes, List<Subtraction> subtractions, List<SplitQuery> queries) {
    buildHistograms(nodes);
    subtractHistograms(subtractions);
    return findSplits(queries);
  }

  /** Moves the nodes' rows to their children, and returns how many went left from each. */
  long[] partition(List<NodeSplit> splits);

  /** Adds {@code values[i]} to the output's margin of every row in node {@code leaves[i]}. */
  void addToMargins(int output, int[] leaves, float[] values);

  /** Puts all rows in node 0, and leaves the gradients alone. */
  void resetRows();

  /** Adds a finished tree to an output's margins. It is not to be called while a tree grows. */
  default void addTree(int output, BinnedTree tree) {
    resetRows();
    for (List<NodeSplit> level : tree.levels()) {
      partition(level);
    }
    for (int component = 0; component < tree.values().length; component++) {
      addToMargins(output + component, tree.leaves(), tree.values()[component]);
    }
  }

  @Override
  void close();
}
