package dev.boostyard.engine.internal.tree;

import java.util.ArrayList;
import java.util.List;

/**
 * Splits leaves before their turn, to save round trips.
 *
 * <p>{@link Lossguide} chooses one leaf at a time, so threads, nodes and GPUs would wait for each
 * other at every split. Instead the next-best leaves are split in the same batch. When such a leaf
 * is chosen, its children and their best splits are already there. If it never is, its children
 * stay out of the model, so the model is the same with or without speculation.
 */
record Speculation(GrowPolicy policy, ColumnSampler columns) {
  /** Looking further ahead splits more leaves in vain than it saves waits. */
  private static final int SPLITS_LEFT_PER_GUESS = 8;

  /** The leaves to give children now; none if the chosen ones have theirs from an earlier batch. */
  List<Node> batchFor(List<Node> chosen, int splitsLeft) {
    if (chosen.getFirst().hasChildren()) {
      return List.of();
    }
    if (columns.needsNodeNumbers()) {
      return chosen; // A child has no number until its parent is chosen.
    }
    List<Node> batch = new ArrayList<>(chosen);
    for (Node guess : policy.likelyNext(splitsLeft / SPLITS_LEFT_PER_GUESS)) {
      if (!guess.hasChildren()) {
        batch.add(guess);
      }
    }
    return batch;
  }
}
