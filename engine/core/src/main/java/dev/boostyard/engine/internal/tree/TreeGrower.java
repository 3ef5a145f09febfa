package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.internal.params.ParameterTable.GAMMA;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.NodeSplit;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Grows trees by the histogram method.
 *
 * <p>A histogram holds, for each bin of each column, the summed gradients and hessians of a tree
 * node's rows. Scanning it gives the node's best split. Splitting moves the node's rows to two
 * children, whose histograms are scanned in turn, until no split gains enough or the tree is full.
 *
 * <p>The {@link Device} does all work on rows. Every node of the gang makes the same decisions from
 * the same integer sums: see {@link HistogramExchange}.
 */
public final class TreeGrower {
  private final Device device;
  private final Settings settings;
  private final BinLayout layout;
  private final SplitRules rules;
  private final Constraints constraints;
  private final long allRows;
  private final RowSampler rowSampler;
  private final HistogramExchange exchange;
  private final HistogramPool histograms;
  private final RowCounts counts;
  private List<GradientScale> lastScales = List.of();

  /** {@code trainingRows} counts the rows of the gang that may get a gradient. */
  public TreeGrower(
      Device device,
      BinnedDataset data,
      long trainingRows,
      RunState run,
      Constraints constraints,
      Collective gang) {
    this.device = device;
    this.settings = run.settings();
    this.layout = data.layout();
    this.rules = run.rules();
    this.constraints = constraints;
    this.rowSampler = new RowSampler(device, settings, trainingRows, gang);
    this.allRows = data.targets().totalRows();
    this.exchange = new HistogramExchange(device, data, run.leafSize(), gang);
    this.histograms = new HistogramPool(device, exchange, run.poolSize(), gang);
    this.counts = new RowCounts(gang, layout.columns());
  }

  public boolean uses(Device other) {
    return device.equals(other);
  }

  /**
   * Fits a tree to the device's gradients of one output, or with vector leaves of all from 0 on,
   * and adds it to their margins.
   */
  public Tree grow(int output, float learningRate, Randomness random) {
    var columns = new ColumnSampler(layout, constraints, settings, random);
    GrowingTree tree = startTree(output, random, columns);
    splitLeaves(tree, columns);
    Tree finished = tree.finish(learningRate);
    addToMargins(finished, tree.childless(), output);
    return finished;
  }

  /** A root that holds all rows, and has its histogram. */
  private GrowingTree startTree(int output, Randomness random, ColumnSampler columns) {
    // Scales seldom change, so a rank that still needs the last ones starts before the gang agrees.
    List<GradientScale> guessed = lastScales;
    List<GradientSum> own = new ArrayList<>();
    List<GradientScale> scales =
        rowSampler.sample(
            output,
            random,
            needed -> {
              if (exchange.hidesWaits() && needed.equals(guessed)) {
                own.addAll(device.startTree(guessed, columns.ofTree()));
              }
            });
    if (own.isEmpty() || !scales.equals(guessed)) {
      own.clear();
      own.addAll(device.startTree(scales, columns.ofTree()));
    }
    lastScales = scales;
    long[] sums = new long[HistogramLayout.length(own.size())];
    for (int i = 0; i < own.size(); i++) {
      HistogramLayout.set(sums, i, own.get(i).gradient(), own.get(i).hessian());
    }
    int histogramId = histograms.buildRoot(columns.ofTree(), sums);
    counts.startTree();
    List<GradientSum> totals = new ArrayList<>();
    for (int i = 0; i < scales.size(); i++) {
      totals.add(GradientSum.at(sums, i));
    }
    var tree = new GrowingTree(settings, layout, rules, scales, totals, allRows);
    tree.root().histogramId = histogramId;
    return tree;
  }

  private void splitLeaves(GrowingTree tree, ColumnSampler columns) {
    var splitFinder =
        new SplitFinder(exchange, histograms, counts, tree, columns, settings.getFloat(GAMMA));
    GrowPolicy policy = GrowPolicy.of(settings);
    var speculation = new Speculation(policy, columns);

    splitFinder.searchRoot();
    policy.addSplittable(List.of(tree.root()));
    if (policy instanceof Depthwise leaves && splitFinder.hidesWaits()) {
      new HalfLevels(tree, leaves, splitFinder, batch -> partitionRows(tree, batch)).splitLeaves();
      return;
    }
    while (!policy.isEmpty() && tree.splitsLeft() > 0) {
      List<Node> chosen = policy.takeNext(tree.splitsLeft());
      List<Node> batch = speculation.batchFor(chosen, tree.splitsLeft());
      batch.forEach(tree::addChildren);
      chosen.forEach(tree::commitSplit);
      partitionRows(tree, batch);
      splitFinder.searchChildren(batch);
      chosen.forEach(parent -> policy.addSplittable(tree.children(parent)));
    }
  }

  /** Moves the parents' rows to their children, and counts them. */
  private void partitionRows(GrowingTree tree, List<Node> parents) {
    if (parents.isEmpty()) {
      return;
    }
    List<NodeSplit> splits = new ArrayList<>();
    for (Node parent : parents) {
      splits.add(new NodeSplit(parent.id, parent.left, parent.split().condition()));
    }
    counts.partitioned(tree, parents, device.partition(splits));
  }

  /** A speculative child carries the number of the leaf above it, and so gets that leaf's value. */
  private void addToMargins(Tree tree, List<Node> childless, int output) {
    int[] ids = new int[childless.size()];
    Arrays.setAll(ids, i -> childless.get(i).id);
    for (int component = 0; component < tree.leafSize(); component++) {
      float[] values = new float[ids.length];
      for (int i = 0; i < ids.length; i++) {
        values[i] = tree.leafValue(childless.get(i).number, component);
        if (!Float.isFinite(values[i]) || !Float.isFinite(tree.hessianSums()[0])) {
          throw DATA.error(overflow("leaves"));
        }
      }
      device.addToMargins(output + component, ids, values);
    }
  }

  /** The message for numbers that are no longer finite. */
  public static String overflow(String what) {
    return "the %s have outgrown 32-bit floats; scale down the labels or weights, lower eta, or raise lambda"
        .formatted(what);
  }
}
