package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.Device.NodeSplit;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A finished tree in terms of a dataset's bins, so that a device can apply it without raw values.
 * Its nodes are numbered level by level, as a device expects.
 *
 * @param levels the splits at each depth
 * @param leaves ascending
 * @param values as {@code [component][leaf]}, with the tree's weight applied
 */
public record BinnedTree(List<List<NodeSplit>> levels, int[] leaves, float[][] values) {
  /** Empty unless bins decide every split, as they do in a tree that was grown on this layout. */
  public static Optional<BinnedTree> of(Member member, BinLayout layout) {
    Tree tree = member.tree();

    int[] nodes = tree.levelOrder();
    List<List<NodeSplit>> levels = new ArrayList<>();
    for (int from = 0, to = 1, nextChild = 1; from < to; from = to, to = nextChild) {
      List<NodeSplit> level = new ArrayList<>();
      for (int id = from; id < to; id++) {
        if (!tree.isLeaf(nodes[id])) {
          Optional<SplitCondition> condition = conditionOf(tree, nodes[id], layout);
          if (condition.isEmpty()) {
            return Optional.empty();
          }
          level.add(new NodeSplit(id, nextChild, condition.get()));
          nextChild += 2;
        }
      }
      if (!level.isEmpty()) {
        levels.add(level);
      }
    }
    int[] leaves = IntStream.range(0, nodes.length).filter(id -> tree.isLeaf(nodes[id])).toArray();
    float[][] values = new float[tree.leafSize()][leaves.length];
    for (int component = 0; component < values.length; component++) {
      for (int i = 0; i < leaves.length; i++) {
        values[component][i] = tree.leafValue(nodes[leaves[i]], component) * member.weight();
      }
    }
    return Optional.of(new BinnedTree(levels, leaves, values));
  }

  private static Optional<SplitCondition> conditionOf(Tree tree, int node, BinLayout layout) {
    int column = Arrays.binarySearch(layout.features(), tree.features()[node]);
    int[] categories = tree.rightCategories()[node];
    if (column < 0 || layout.categorical()[column] != (categories != null)) {
      return Optional.empty();
    }
    boolean missingGoesLeft = tree.missingGoesLeft()[node];
    if (categories != null) {
      int[] present =
          Arrays.stream(categories).filter(code -> code < layout.bins()[column]).toArray();
      return Optional.of(new SplitCondition(column, -1, present, missingGoesLeft));
    }
    OptionalInt lastLeftBin = layout.lastLeftBin(column, tree.conditions()[node]);
    return lastLeftBin.isEmpty()
        ? Optional.empty()
        : Optional.of(new SplitCondition(column, lastLeftBin.getAsInt(), null, missingGoesLeft));
  }
}
