package dev.boostyard.engine.internal.explain;

import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;

/**
 * A tree's splits, with all that SHAP values need of them and that no row changes.
 *
 * <p>Splits are numbered level by level, so that in a loop over them no step waits for the one
 * before. Split s has the edge 2s to the left, and 2s + 1 to the right:
 *
 * <pre>
 *            0: age          split   parent edge   earlier edge
 *          0/      \1        0       none          none
 *       1: plan    leaf      1       0             none
 *      2/     \3             2       2             0, which also tests age
 *   2: age    leaf
 *  4/    \5
 * </pre>
 */
final class ShapTree {
  static final int NONE = -1;

  final Member member;
  final Tree tree;

  /** By split, its node in {@link #tree}. */
  final int[] nodes;

  /** By split, its feature's position among those that the model splits on. */
  final int[] slots;

  /** By split, the edge that leads to it, and the nearest one above that tests its feature. */
  final int[] parentEdges;

  final int[] earlierEdges;

  /** By split, the z of its feature: the product of the shares of the earlier edges. */
  final double[] earlierShares;

  /** By edge, the split that it leads to, or the complement of a leaf's node. */
  final int[] children;

  /** By edge, the share of its split's hessian sum that it passes on. */
  final double[] shares;

  /** The splits, each after all that lie below it: the order in which credits are summed. */
  final int[] postOrder;

  /** The most different features on the way to a leaf. */
  private final int pathFeatures;

  /** {@code splitFeatures} are those that the model splits on, in ascending order. */
  ShapTree(Member member, int[] splitFeatures) {
    this.member = member;
    tree = member.tree();
    nodes = Arrays.stream(tree.levelOrder()).filter(node -> !tree.isLeaf(node)).toArray();
    int splits = nodes.length;
    slots = new int[splits];
    parentEdges = new int[splits];
    earlierEdges = new int[splits];
    earlierShares = new double[splits];
    children = new int[2 * splits];
    shares = new double[2 * splits];
    Arrays.fill(parentEdges, NONE);
    for (int edge = 0, next = 1; edge < children.length; edge++) {
      int node = nodes[edge / 2];
      int child = edge % 2 == 0 ? tree.left()[node] : tree.right()[node];
      shares[edge] = share(tree.hessianSums()[child], tree.hessianSums()[node]);
      children[edge] = tree.isLeaf(child) ? ~child : next;
      if (!tree.isLeaf(child)) {
        parentEdges[next++] = edge;
      }
    }
    Arrays.setAll(slots, i -> Arrays.binarySearch(splitFeatures, tree.features()[nodes[i]]));
    pathFeatures = findEarlierEdges();
    postOrder = new int[splits];
    int _ = listInPostOrder(root(), 0);
  }

  /** Returns the most different features on one path. */
  private int findEarlierEdges() {
    int[] features = new int[nodes.length];
    for (int split = 0; split < nodes.length; split++) {
      int earlier = parentEdges[split];
      while (earlier != NONE && slots[earlier / 2] != slots[split]) {
        earlier = parentEdges[earlier / 2];
      }
      earlierEdges[split] = earlier;
      earlierShares[split] = earlier == NONE ? 1 : earlierShares[earlier / 2] * shares[earlier];
      int above = split == 0 ? 0 : features[parentEdges[split] / 2];
      features[split] = earlier == NONE ? above + 1 : above;
    }
    return Arrays.stream(features).max().orElse(0);
  }

  /** Lists the splits from a child down, and returns the position after them. */
  private int listInPostOrder(int child, int start) {
    if (child < 0) {
      return start;
    }
    int end = listInPostOrder(children[2 * child + 1], listInPostOrder(children[2 * child], start));
    postOrder[end] = child;
    return end + 1;
  }

  private int root() {
    return nodes.length == 0 ? ~0 : 0;
  }

  /** A file may hold any sums, and a negative share could make f zero. */
  private static double share(double part, double whole) {
    return whole > 0 ? Math.min(Math.max(part / whole, 0), 1) : 0.5;
  }

  int splits() {
    return nodes.length;
  }

  int depth() {
    return tree.depth();
  }

  /** How many points integrate this tree's polynomials exactly. */
  int points() {
    return Math.ceilDiv(pathFeatures, 2);
  }

  /** The highest code that a split names; 0 if there is none. */
  int highestCategory() {
    int highest = 0;
    for (int[] codes : tree.rightCategories()) {
      if (codes != null && codes.length > 0) {
        highest = Math.max(highest, codes[codes.length - 1]);
      }
    }
    return highest;
  }

  /** The weighted value of a child that is a leaf. */
  double leafValue(int child, int component) {
    return (double) tree.leafValue(~child, component) * member.weight();
  }

  /** What the tree adds when no feature is known. */
  double expectedValue(int component) {
    return expectedValue(root(), component);
  }

  private double expectedValue(int child, int component) {
    if (child < 0) {
      return leafValue(child, component);
    }
    return shares[2 * child] * expectedValue(children[2 * child], component)
        + shares[2 * child + 1] * expectedValue(children[2 * child + 1], component);
  }
}
