package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.internal.params.ParameterTable.GROW_POLICY;

import dev.boostyard.engine.internal.params.Settings;
import java.util.List;

/** Holds the leaves that have a split worth making, and chooses which to split next. */
sealed interface GrowPolicy permits Depthwise, Lossguide {
  /** An empty one, of the kind that {@code grow_policy} names. */
  static GrowPolicy of(Settings settings) {
    return settings.get(GROW_POLICY).equals("lossguide") ? new Lossguide() : new Depthwise();
  }

  /** Adds a leaf whose best split is known. Leaves come in the order of their numbers. */
  void add(Node leaf);

  /** Adds those that have a split. */
  default void addSplittable(List<Node> leaves) {
    for (Node leaf : leaves) {
      if (leaf.split != null) {
        add(leaf);
      }
    }
  }

  boolean isEmpty();

  /** Removes the leaves to split next: at least one, and at most {@code limit}. */
  List<Node> takeNext(int limit);

  /** Up to so many waiting leaves that are likely to be taken later, the likeliest first. */
  List<Node> likelyNext(int limit);
}
