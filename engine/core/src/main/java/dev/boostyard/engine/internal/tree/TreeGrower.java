package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.Collective.Reduction.SUM;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.internal.params.ParameterTable.ETA;
import static dev.boostyard.engine.internal.params.ParameterTable.GAMMA;
import static dev.boostyard.engine.internal.params.ParameterTable.GROW_POLICY;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DEPTH;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_LEAVES;
import static dev.boostyard.engine.internal.params.ParameterTable.NUM_PARALLEL_TREE;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.Division;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.device.Workload;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.tree.Histograms.Family;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Grows trees. Every node of the gang makes the same decisions from the same integer sums, so
 * nothing but sums is ever exchanged.
 */
public final class TreeGrower {
  private static final Comparator<Node> BY_NUMBER = Comparator.comparingInt(node -> node.number);
  private static final Comparator<Node> BY_GAIN =
      Comparator.<Node>comparingDouble(node -> -node.split().gain()).thenComparing(BY_NUMBER);

  /** Looking further ahead divides more leaves in vain than it saves waits. */
  private static final int SPLITS_LEFT_PER_TRIAL = 8;

  private final Device device;
  private final Collective gang;
  private final Settings settings;
  private final BinLayout layout;
  private final SplitRules rules;
  private final Constraints constraints;
  private final RowSampler rowSampler;
  private final Histograms histograms;
  private final boolean bestFirst;
  private final int maxDepth;
  private final int maxLeaves;

  public TreeGrower(Device device, Workload workload, Constraints constraints, Collective gang) {
    this.device = device;
    this.gang = gang;
    this.settings = workload.settings();
    this.layout = workload.layout();
    this.rules = workload.rules();
    this.constraints = constraints;
    this.rowSampler = new RowSampler(device, settings, workload.targets().totalRows(), gang);
    this.histograms = new Histograms(device, layout, workload.shelves(), gang);
    this.maxDepth = unlimitedIfZero(settings.get(MAX_DEPTH));
    this.maxLeaves = unlimitedIfZero(settings.get(MAX_LEAVES));
    this.bestFirst = settings.get(GROW_POLICY).equals("lossguide");
  }

  /** Fits a tree to the device's gradients of one output, and adds it to that output's margins. */
  public Tree grow(int output, Randomness random) {
    var columns = new ColumnChoice(layout, constraints, settings, random);
    GradientScale scale = rowSampler.sample(output, random);
    GradientSum local = device.startTree(scale, columns.ofTree());
    long[] total = {local.gradient(), local.hessian()};
    gang.allreduce(total, SUM);

    var growing =
        new GrowingTree(
            layout, rules, scale, new GradientSum(total[0], total[1]), rowSampler.totalRows());
    new Growth(growing, columns).run();
    Tree tree = growing.finish(settings.getFloat(ETA) / settings.get(NUM_PARALLEL_TREE));
    addToMargins(tree, growing.undivided(), output);
    return tree;
  }

  private void addToMargins(Tree tree, List<Node> holders, int output) {
    int[] leaves = holders.stream().mapToInt(node -> node.id).toArray();
    float[] values = new float[leaves.length];
    for (int i = 0; i < leaves.length; i++) {
      values[i] = tree.conditions()[holders.get(i).number];
      if (!Float.isFinite(values[i]) || !Float.isFinite(tree.hessianSums()[0])) {
        throw DATA.error(overflow("leaves"));
      }
    }
    device.addToMargins(output, leaves, values);
  }

  static String overflow(String what) {
    return "the %s have outgrown 32-bit floats; scale down the labels or weights, lower eta, or raise lambda"
        .formatted(what);
  }

  private static int unlimitedIfZero(int limit) {
    return limit == 0 ? Integer.MAX_VALUE : limit;
  }

  /** The growing of one tree. */
  private final class Growth {
    private final GrowingTree tree;
    private final ColumnChoice columns;

    /** The leaves that have a split worth making. */
    private final NavigableSet<Node> candidates = new TreeSet<>(bestFirst ? BY_GAIN : BY_NUMBER);

    Growth(GrowingTree tree, ColumnChoice columns) {
      this.tree = tree;
      this.columns = columns;
    }

    void run() {
      histograms.buildRoot(tree.node(0));
      findSplits(List.of(tree.node(0)));
      nominate(tree.node(0));
      while (!candidates.isEmpty() && tree.leaves() < maxLeaves) {
        List<Node> due = nextBatch();
        List<Node> dividing = due.getFirst().isDivided() ? List.of() : withLikelyNext(due);
        dividing.forEach(tree::divide);
        due.forEach(tree::keep);
        if (!dividing.isEmpty()) {
          searchChildren(partition(dividing));
        }
        due.forEach(parent -> tree.children(parent).forEach(this::nominate));
      }
    }

    private void nominate(Node leaf) {
      if (leaf.split != null) {
        candidates.add(leaf);
      }
    }

    /**
     * One leaf at a time would have threads, nodes and GPUs wait for each other at every split. So
     * the runners-up are divided on trial, and their results are there when their turn comes.
     */
    private List<Node> withLikelyNext(List<Node> due) {
      if (!bestFirst || columns.dependsOnNumbers()) {
        return due;
      }
      Stream<Node> runnersUp =
          candidates.stream().limit((maxLeaves - tree.leaves()) / SPLITS_LEFT_PER_TRIAL);
      return Stream.concat(due.stream(), runnersUp.filter(node -> !node.isDivided())).toList();
    }

    private void searchChildren(List<Family> families) {
      while (!families.isEmpty()) {
        int built = histograms.buildChildren(families);
        findSplits(
            families.stream()
                .limit(built)
                .flatMap(f -> Stream.of(f.smaller(), f.larger()))
                .toList());
        families = families.subList(built, families.size());
      }
    }

    /** The best leaf, or else the whole level. */
    private List<Node> nextBatch() {
      int size = bestFirst ? 1 : Math.min(candidates.size(), maxLeaves - tree.leaves());
      return Stream.generate(candidates::removeFirst).limit(size).toList();
    }

    /** Moves the nodes' rows, and returns the families whose children may split in turn. */
    private List<Family> partition(List<Node> parents) {
      long[] leftRows =
          device.partition(
              parents.stream()
                  .map(node -> new Division(node.id, node.left, node.split()))
                  .toList());
      if (parents.stream().anyMatch(parent -> parent.depth + 1 < maxDepth)) {
        gang.allreduce(leftRows, SUM);
      }
      List<Family> families = new ArrayList<>();
      for (int i = 0; i < parents.size(); i++) {
        Node parent = parents.get(i);
        Node left = tree.node(parent.left);
        Node right = tree.node(parent.left + 1);
        left.rows = leftRows[i];
        right.rows = parent.rows - left.rows;
        if (maySplit(left) || maySplit(right)) {
          families.add(
              left.rows <= right.rows
                  ? new Family(parent, left, right)
                  : new Family(parent, right, left));
        } else {
          histograms.release(parent);
        }
      }
      return families;
    }

    private boolean maySplit(Node node) {
      // Two children need twice the least weight; the margin allows for their sums' rounding.
      return node.depth < maxDepth
          && tree.leaves() < maxLeaves
          && node.rows > 1
          && tree.hessian(node) >= 1.999 * rules.minChildWeight();
    }

    private void findSplits(List<Node> nodes) {
      List<Node> searched = nodes.stream().filter(this::maySplit).toList();
      List<Optional<Split>> splits =
          device.findSplits(
              searched.stream()
                  .map(node -> new SplitQuery(node.shelf, node.sum, node.bounds, columns.of(node)))
                  .toList());
      float leastGain = settings.getFloat(GAMMA);
      for (int i = 0; i < searched.size(); i++) {
        searched.get(i).split =
            splits.get(i).filter(split -> split.gain() >= leastGain).orElse(null);
      }
      for (Node node : nodes) {
        if (node.split == null || node.depth + 1 == maxDepth) {
          histograms.release(node);
        }
      }
      histograms.makeRoom(nodes);
    }
  }
}
