package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of a {@link Tile}, in order of feature. A feature has a column for each way in which
 * some trees' splits read it: with missing values left, with them right, or as categories.
 */
public final class TileColumns {
  static final int MISSING_LEFT = 0;
  static final int MISSING_RIGHT = 1;
  static final int CATEGORY = 2;

  /** What a {@link FlatTree} can address. Trees that need columns past these are walked. */
  private static final int MOST = 1 << 16;

  /** Each is a feature times 4, plus the way it is read. */
  private final long[] ids;

  public TileColumns(List<Member> members) {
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

  public int count() {
    return ids.length;
  }

  /** Whether every split is sure to have a column. */
  public boolean isComplete() {
    return ids.length < MOST;
  }

  int feature(int column) {
    return (int) (ids[column] >> 2);
  }

  int reading(int column) {
    return (int) (ids[column] & 3);
  }

  /** The column that a split reads; negative if it has none. */
  public int of(Tree tree, int node) {
    return Arrays.binarySearch(ids, id(tree, node));
  }

  /** The first column of this feature or a later one. */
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
