package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The ways in which some trees read their features. A slot is a feature and one way to read it.
 * Slots are in order of feature, and features that no split uses have none.
 */
final class Slots {
  static final int MISSING_LEFT = 0;
  static final int MISSING_RIGHT = 1;
  static final int CATEGORY = 2;

  /** What a {@link FlatTree} can address. Trees that need slots past these are walked. */
  private static final int MOST = 1 << 16;

  /** Each is a feature times 4, plus the way it is read. */
  private final long[] ids;

  Slots(List<Member> members) {
    ids =
        members.stream()
            .map(Member::tree)
            .flatMapToLong(
                tree ->
                    IntStream.range(0, tree.size())
                        .filter(node -> !tree.isLeaf(node))
                        .mapToLong(node -> id(tree, node)))
            .distinct()
            .limit(MOST)
            .sorted()
            .toArray();
  }

  int count() {
    return ids.length;
  }

  int feature(int slot) {
    return (int) (ids[slot] >> 2);
  }

  int reading(int slot) {
    return (int) (ids[slot] & 3);
  }

  /** The slot that a split reads; negative if it has none. */
  int of(Tree tree, int node) {
    return Arrays.binarySearch(ids, id(tree, node));
  }

  /** The first slot of this feature or a later one. */
  int firstFrom(int feature) {
    int found = Arrays.binarySearch(ids, (long) feature << 2);
    return found < 0 ? -found - 1 : found;
  }

  private static long id(Tree tree, int node) {
    int numeric = tree.missingGoesLeft()[node] ? MISSING_LEFT : MISSING_RIGHT;
    return ((long) tree.features()[node] << 2)
        | (tree.rightCategories()[node] == null ? numeric : CATEGORY);
  }
}
