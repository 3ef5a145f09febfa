package dev.boostyard.engine.internal.tree;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery.Bounds;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.model.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The nodes of one tree. A node may be divided on trial; only the splits that are then kept make
 * the model, numbered as XGBoost does: each takes the next two numbers.
 */
final class GrowingTree {
  /** What XGBoost stores in place of a threshold at a categorical split. */
  private static final float NO_THRESHOLD = Float.MIN_VALUE;

  private final BinLayout layout;
  private final SplitRules rules;
  private final GradientScale scale;
  private final List<Node> nodes = new ArrayList<>();

  /** By number. */
  private final List<Node> kept = new ArrayList<>();

  GrowingTree(
      BinLayout layout, SplitRules rules, GradientScale scale, GradientSum total, long rows) {
    this.layout = layout;
    this.rules = rules;
    this.scale = scale;
    nodes.add(new Node(0, 0, total, Bounds.NONE, new int[0]));
    nodes.getFirst().rows = rows;
    kept.add(nodes.getFirst());
  }

  Node node(int id) {
    return nodes.get(id);
  }

  int leaves() {
    return (kept.size() + 1) / 2;
  }

  double hessian(Node node) {
    return scale.hessian().toDouble(node.sum.hessian());
  }

  List<Node> children(Node parent) {
    return List.of(nodes.get(parent.left), nodes.get(parent.left + 1));
  }

  /** The nodes that hold the rows now. */
  List<Node> undivided() {
    return nodes.stream().filter(node -> !node.isDivided()).toList();
  }

  /** Gives a node children. Under a monotone constraint, they part at their mean weight. */
  void divide(Node parent) {
    Split split = parent.split();
    int feature = layout.features()[split.column()];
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

  /** Puts the split of a divided node in the model. */
  void keep(Node parent) {
    for (Node child : children(parent)) {
      child.number = kept.size();
      kept.add(child);
    }
  }

  Tree finish(float learningRate) {
    int size = kept.size();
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
    for (Node node : kept) {
      int id = node.number;
      float weight = weight(node.sum, node.bounds);
      tree.hessianSums()[id] = (float) hessian(node);
      if (!node.isDivided() || node(node.left).number == id) {
        tree.left()[id] = Tree.NONE;
        tree.right()[id] = Tree.NONE;
        tree.conditions()[id] = weight * learningRate;
        tree.baseWeights()[id] = id == 0 ? weight : weight * learningRate;
        continue;
      }
      Split split = node.split();
      tree.left()[id] = node(node.left).number;
      tree.right()[id] = node(node.left + 1).number;
      tree.features()[id] = layout.features()[split.column()];
      tree.conditions()[id] =
          split.rightCategories() == null
              ? layout.threshold(split.column(), split.lastLeftBin())
              : NO_THRESHOLD;
      tree.rightCategories()[id] = split.rightCategories();
      tree.missingGoesLeft()[id] = split.missingGoesLeft();
      tree.baseWeights()[id] = weight;
      tree.gains()[id] = split.gain();
    }
    return tree;
  }

  private float weight(GradientSum sum, Bounds bounds) {
    return bounds.clamp(
        rules.weight(
            scale.gradient().toDouble(sum.gradient()), scale.hessian().toDouble(sum.hessian())));
  }
}
