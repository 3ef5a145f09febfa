package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DEPTH;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_LEAVES;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RealSum;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitCondition;
import dev.boostyard.engine.internal.device.SplitQuery.Bounds;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The nodes of one tree, and the limits on its growth.
 *
 * <p>Splitting takes two steps, because {@link Speculation} splits leaves that may never be chosen.
 * {@link #addChildren} creates the nodes, and {@link #commitSplit} puts them in the model, numbered
 * as XGBoost does: each split takes the next two numbers.
 */
final class GrowingTree {
  /** What XGBoost stores in place of a threshold at a categorical split. */
  private static final float NO_THRESHOLD = Float.MIN_VALUE;

  private final BinLayout layout;
  private final SplitRules rules;
  private final List<GradientScale> scales;
  private final int maxDepth;
  private final int maxLeaves;
  private final List<Node> nodes = new ArrayList<>();

  /** The nodes of the model, by number. */
  private final List<Node> committed = new ArrayList<>();

  GrowingTree(
      Settings settings,
      BinLayout layout,
      SplitRules rules,
      List<GradientScale> scales,
      List<GradientSum> totals,
      long rows) {
    this.layout = layout;
    this.rules = rules;
    this.scales = scales;
    this.maxDepth = unlimitedIfZero(settings.get(MAX_DEPTH));
    this.maxLeaves = unlimitedIfZero(settings.get(MAX_LEAVES));
    nodes.add(new Node(0, 0, totals, Collections.nCopies(totals.size(), Bounds.NONE), new int[0]));
    nodes.getFirst().rows = rows;
    committed.add(nodes.getFirst());
  }

  private static int unlimitedIfZero(int limit) {
    return limit == 0 ? Integer.MAX_VALUE : limit;
  }

  Node root() {
    return nodes.getFirst();
  }

  /** How many more splits {@code max_leaves} allows. */
  int splitsLeft() {
    return maxLeaves - (committed.size() + 1) / 2;
  }

  /** Whether the node is worth searching for a split. */
  boolean maySplit(Node node) {
    // Two children need twice the least weight; the margin allows for their sums' rounding.
    return node.depth < maxDepth
        && splitsLeft() > 0
        && node.rows >= Math.max(2, 2L * scales.getFirst().count().minRows())
        && hessian(node) / scales.size() >= 1.999 * rules.minChildWeight();
  }

  /** Whether {@code max_depth} lets the node's children split in turn. */
  boolean mayHaveGrandchildren(Node node) {
    return node.depth + 1 < maxDepth;
  }

  /** The most nodes that {@code max_depth} lets one level search for splits. */
  long mostSearchedInLevel() {
    return 1L << Math.min(maxDepth - 1, Integer.SIZE);
  }

  List<Node> children(Node parent) {
    return List.of(left(parent), right(parent));
  }

  Node left(Node parent) {
    return nodes.get(parent.left);
  }

  Node right(Node parent) {
    return nodes.get(parent.left + 1);
  }

  /** The nodes that hold the rows now: leaves, or what speculation has made of them. */
  List<Node> childless() {
    List<Node> childless = new ArrayList<>(nodes);
    childless.removeIf(Node::hasChildren);
    return childless;
  }

  /** Gives a node children. Under a monotone constraint, they part at their mean weight. */
  void addChildren(Node parent) {
    Split split = parent.split();
    int feature = layout.features()[split.condition().column()];
    int direction = rules.direction(feature);
    List<GradientSum> rightSums = new ArrayList<>(scales.size());
    for (int i = 0; i < scales.size(); i++) {
      rightSums.add(parent.sums.get(i).minus(split.left().get(i)));
    }
    List<Bounds> below = direction == 0 ? parent.bounds : new ArrayList<>();
    List<Bounds> above = direction == 0 ? parent.bounds : new ArrayList<>();
    for (int i = 0; direction != 0 && i < scales.size(); i++) {
      Bounds bounds = parent.bounds.get(i);
      SplitRules.Weights weights =
          rules.weights(
              shown(i, split.left().get(i)), shown(i, rightSums.get(i)), bounds, direction);
      float middle = (weights.left() + weights.right()) / 2;
      below.add(new Bounds(bounds.lower(), middle));
      above.add(new Bounds(middle, bounds.upper()));
    }
    int[] path = Arrays.copyOf(parent.path, parent.path.length + 1);
    path[parent.path.length] = feature;
    parent.left = nodes.size();
    int depth = parent.depth + 1;
    nodes.add(new Node(parent.left, depth, split.left(), direction > 0 ? below : above, path));
    nodes.add(new Node(parent.left + 1, depth, rightSums, direction > 0 ? above : below, path));
    left(parent).number = parent.number;
    right(parent).number = parent.number;
  }

  /** Puts a node's children in the model. */
  void commitSplit(Node parent) {
    commit(left(parent));
    commit(right(parent));
  }

  private void commit(Node child) {
    child.number = committed.size();
    committed.add(child);
  }

  Tree finish(float learningRate) {
    int size = committed.size();
    int leafSize = scales.size();
    var tree =
        new Tree(
            new int[size],
            new int[size],
            new int[size],
            new float[size],
            new boolean[size],
            new int[size][],
            new float[size * leafSize],
            new float[size],
            new float[size],
            leafSize,
            new float[leafSize == 1 ? 0 : size * leafSize]);
    for (Node node : committed) {
      int id = node.number;
      for (int i = 0; i < leafSize; i++) {
        RealSum sum = shown(i, node.sums.get(i));
        tree.baseWeights()[id * leafSize + i] = node.bounds.get(i).clamp(rules.weight(sum));
      }
      tree.hessianSums()[id] = (float) hessian(node);
      if (!node.hasChildren() || left(node).number == id) {
        finishLeaf(tree, id, learningRate);
        continue;
      }
      SplitCondition condition = node.split().condition();
      tree.left()[id] = left(node).number;
      tree.right()[id] = right(node).number;
      tree.features()[id] = layout.features()[condition.column()];
      tree.conditions()[id] =
          condition.rightCategories() == null
              ? layout.threshold(condition.column(), condition.lastLeftBin())
              : NO_THRESHOLD;
      tree.rightCategories()[id] = condition.rightCategories();
      tree.missingGoesLeft()[id] = condition.missingGoesLeft();

      tree.gains()[id] = node.split().gain();
    }
    return tree;
  }

  /** XGBoost applies the rate to a leaf's base weight too, unless it is a scalar tree's root. */
  private static void finishLeaf(Tree tree, int id, float learningRate) {
    tree.left()[id] = Tree.NONE;
    tree.right()[id] = Tree.NONE;
    float[] values = tree.leafSize() == 1 ? tree.conditions() : tree.leafVectors();
    for (int at = id * tree.leafSize(); at < (id + 1) * tree.leafSize(); at++) {
      values[at] = tree.baseWeights()[at] * learningRate;
      if (id > 0 || tree.leafSize() > 1) {
        tree.baseWeights()[at] = values[at];
      }
    }
  }

  /**
   * An output's sums, or zeros if they rest on too few rows for min_rows. Splits see to that for
   * all but a root, and some of the outputs of a vector leaf.
   */
  private RealSum shown(int output, GradientSum sum) {
    GradientScale scale = scales.get(output);
    return scale.count().isEnough(sum.hessian()) ? scale.toReal(sum) : new RealSum(0, 0);
  }

  /** Of all of the tree's outputs together. */
  private double hessian(Node node) {
    double sum = 0;
    for (int i = 0; i < scales.size(); i++) {
      sum += shown(i, node.sums.get(i)).hessian();
    }
    return sum;
  }
}
