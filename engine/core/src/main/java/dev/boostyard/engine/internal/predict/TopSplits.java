package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.support.VectorApi;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * The top numeric splits of a tree. Vector instructions test all of them for many rows at once,
 * which is quicker than following each row through a few of them.
 *
 * <p>The nodes just below these splits are the exits, numbered from left to right. A split that
 * sends a row right closes the exits under its left child, and the row leaves by the first that is
 * open:
 *
 * <pre>
 *        a            a closes 0 and 1, b closes 0, c closes 2.
 *      b   c          A row that is right of a and b, but not of c,
 *     0 1 2 3         finds 0 and 1 closed, and leaves by 2.
 * </pre>
 */
final class TopSplits {
  /** Exits are the bits of an int. */
  private static final int MOST_SPLITS = VectorApi.isFast() ? Integer.SIZE - 1 : 0;

  private final int[] firstKeys;
  private final int[] highestLeft;
  private final int[] closes;
  private final int[] exits;

  TopSplits(Tree tree, TileColumns columns) {
    Set<Integer> splits = new HashSet<>();
    Queue<Integer> next = new ArrayDeque<>(List.of(0));
    while (!next.isEmpty() && splits.size() < MOST_SPLITS) {
      int node = next.remove();
      if (!tree.isLeaf(node) && tree.rightCategories()[node] == null) {
        splits.add(node);
        next.add(tree.left()[node]);
        next.add(tree.right()[node]);
      }
    }
    firstKeys = new int[splits.size()];
    highestLeft = new int[splits.size()];
    closes = new int[splits.size()];
    List<Integer> found = new ArrayList<>();
    number(tree, columns, 0, splits, found);
    exits = found.stream().mapToInt(Integer::intValue).toArray();
  }

  /** From left to right. A split takes the number of the last exit to its left. */
  private void number(
      Tree tree, TileColumns columns, int node, Set<Integer> splits, List<Integer> found) {
    if (!splits.contains(node)) {
      found.add(node);
      return;
    }
    int firstExit = found.size();
    number(tree, columns, tree.left()[node], splits, found);
    int split = found.size() - 1;
    firstKeys[split] = columns.of(tree, node) * Tile.ROWS;
    highestLeft[split] = Tile.numberKey(tree.conditions()[node]) - 1;
    closes[split] = (1 << found.size()) - (1 << firstExit);
    number(tree, columns, tree.right()[node], splits, found);
  }

  int[] exits() {
    return exits;
  }

  /** Puts each row of the tile at its exit. */
  void descend(Tile tile) {
    int[] at = tile.nodes;
    if (closes.length == 0) {
      Arrays.fill(at, 0);
      return;
    }
    for (int row = 0; row < tile.rows(); row += TopSplitsKernel.ROWS) {
      TopSplitsKernel.closeExits(tile.keys, row, firstKeys, highestLeft, closes, at);
    }
    for (int row = 0; row < tile.rows(); row++) {
      at[row] = exits[Integer.numberOfTrailingZeros(~at[row])];
    }
  }
}
