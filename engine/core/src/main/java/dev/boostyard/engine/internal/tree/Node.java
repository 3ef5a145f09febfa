package dev.boostyard.engine.internal.tree;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery.Bounds;
import dev.boostyard.engine.internal.model.Tree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of a tree that is growing. Its sums are those of the whole gang. */
final class Node {
  static final int NO_HISTOGRAM = -1;

  /** What the device calls it: nodes count up as they are created. */
  final int id;

  final int depth;

  // One of each for every value of a leaf.
  final List<GradientSum> sums;
  final List<Bounds> bounds;

  /** The features that were split on to get here. */
  final int[] path;

  /** Its index in the model; until its parent's split is committed, that of the parent. */
  int number;

  /** How many rows it has on all nodes of the gang; not known at the last level. */
  long rows;

  /** Its histogram in the {@link HistogramPool}, while it has one. */
  int histogramId = NO_HISTOGRAM;

  /** The best split, once it has been searched for and if it gains enough. */
  @Nullable Split split;

  /** The id of the left child, once the node has been given children by that split. */
  int left = Tree.NONE;

  Node(int id, int depth, List<GradientSum> sums, List<Bounds> bounds, int[] path) {
    this.id = id;
    this.depth = depth;
    this.sums = sums;
    this.bounds = bounds;
    this.path = path;
  }

  boolean hasChildren() {
    return left != Tree.NONE;
  }

  Split split() {
    return requireNonNull(split);
  }
}
