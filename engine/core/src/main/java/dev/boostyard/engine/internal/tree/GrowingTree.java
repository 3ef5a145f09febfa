package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DEPTH;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_LEAVES;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitCondition;
import dev.boostyard.engine.internal.device.SplitQuery.Bounds;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.Arrays;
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
  private final GradientScale scale;
  private final int maxDepth;
  private final int maxLeaves;
  private final List<Node> nodes = new ArrayList<>();

  /** The nodes of the model, by number. */
  private final List<Node> committed = new ArrayList<>();

  GrowingTree(
      Settings settings,
      BinLayout layout,
      SplitRules rules,
      GradientScale scale,
      GradientSum total,
      long rows) {
    this.layout = layout;
    this.rules = rules;
    this.scale = scale;
    this.maxDepth = unlimitedIfZero(settings.get(MAX_DEPTH));
    this.maxLeaves = unlimitedIfZero(settings.get(MAX_LEAVES));
    nodes.add(new Node(0, 0, total, Bounds.NONE, new int[0]));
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
        && node.rows > 1
        && hessian(node) >= 1.999 * rules.minChildWeight();
  }

  /** Whether {@code max_depth} lets the node's children split in turn. */
  boolean mayHaveGrandchildren(Node node) {
    return node.depth + 1 < maxDepth;
  }

  List<Node> children(Node parent) {
    return List.of(nodes.get(parent.left), nodes.get(parent.left + 1));
  }

  /** The nodes that hold the rows now: leaves, or what speculation has made of them. */
  List<Node> childless() {
    return nodes.stream().filter(node -> !node.hasChildren()).toList();
  }

  /** Gives a node children. Under a monotone constraint, they part at their mean weight. */
  void addChildren(Node parent) {
    Split split = parent.split();
    int feature = layout.features()[split.condition().column()];
    GradientSum right = parent.sum.minus(split.left());

    Bounds bounds = parent.bounds;
    float middle = (weight(split.left(), bounds) + weight(right, bounds)) / 2;
    var below = new Bounds(bounds.lower(), middle);
    var above = new Bounds(middle, bounds.upper());
    int direction = rules.monotone()[feature];

    int[] path = Arrays.copyOf(parent.path, parent.path.length + 1);
    path[parent.path.length] = feature;
    parent.left = nodes.size();
    int depth = parent.depth + 1;
    nodes.add(
        new Node(
            parent.left,
            depth,
            split.left(),
            direction == 0 ? bounds : direction > 0 ? below : above,
            path));
    nodes.add(
        new Node(
            parent.left + 1,
            depth,
            right,
            direction == 0 ? bounds : direction > 0 ? above : below,
            path));
    children(parent).forEach(child -> child.number = parent.number);
  }

  /** Puts a node's children in the model. */
  void commitSplit(Node parent) {
    for (Node child : children(parent)) {
      child.number = committed.size();
      committed.add(child);
    }
  }

  Tree finish(float learningRate) {
    int size = committed.size();
    var tree =
        new Tree(
            new int[size],
            new int[size],
            new int[size],
            new float[size],
            new boolean[size],
            new int[size][],
            new float[size],
            new float[size],
            new float[size],
            1,
            new float[0]);
    for (Node node : committed) {
      int id = node.number;
      float weight = weight(node.sum, node.bounds);
      tree.hessianSums()[id] = (float) hessian(node);
      if (!node.hasChildren() || node(node.left).number == id) {
        tree.left()[id] = Tree.NONE;
        tree.right()[id] = Tree.NONE;
        tree.conditions()[id] = weight * learningRate;
        tree.baseWeights()[id] = id == 0 ? weight : weight * learningRate;
        continue;
      }
      SplitCondition condition = node.split().condition();
      tree.left()[id] = node(node.left).number;
      tree.right()[id] = node(node.left + 1).number;
      tree.features()[id] = layout.features()[condition.column()];
      tree.conditions()[id] =
          condition.rightCategories() == null
              ? layout.threshold(condition.column(), condition.lastLeftBin())
              : NO_THRESHOLD;
      tree.rightCategories()[id] = condition.rightCategories();
      tree.missingGoesLeft()[id] = condition.missingGoesLeft();
      tree.baseWeights()[id] = weight;
      tree.gains()[id] = node.split().gain();
    }
    return tree;
  }

  private Node node(int id) {
    return nodes.get(id);
  }

  private double hessian(Node node) {
    return scale.hessian().toDouble(node.sum.hessian());
  }

  private float weight(GradientSum sum, Bounds bounds) {
    return bounds.clamp(
        rules.weight(
            scale.gradient().toDouble(sum.gradient()), scale.hessian().toDouble(sum.hessian())));
  }
}
