package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;

/**
 * A tree laid out to take a {@link Tile} of rows through its {@link TopSplits}, then down one level
 * at a time. No step branches, and the rows' steps are independent, so the processor overlaps them.
 *
 * <p>A node is one word. A leaf is its own left child, and sends every key there.
 *
 * <pre>
 *   bit 63                          32 31         16 15          0
 *       | highest key that goes left  | tile column | left child  |
 * </pre>
 */
final class FlatTree {
  private static final int MOST_NODES = 1 << 16;

  /** Keeps the bit sets of a tree with huge category codes from outgrowing the tree. */
  private static final int MOST_CATEGORY_BITS_PER_NODE = 1 << 12;

  /** Further below the top splits, enough rows have arrived that it pays to track the others. */
  private static final int CROWDED_LEVELS = 3;

  private final TopSplits topSplits;
  private final long[] nodes;

  /** Per node, where its bits start (high half), and their last position, which is clear. */
  private final long[] categoryRanges;

  /** A set bit sends a category's key right. Bit 0 is clear, and serves all other nodes. */
  private final long[] categoryBits;

  /** As {@code leaves[component][node]}, with the tree's weight applied. */
  private final float[][] leaves;

  private final int output;

  /** The most steps from the top splits to a leaf, and how many of them all rows take blindly. */
  private final int depth;

  private final int numericLevels;

  static boolean fits(Tree tree, TileColumns columns) {
    for (int node = 0; node < tree.size(); node++) {
      if (!tree.isLeaf(node) && columns.of(tree, node) < 0) {
        return false;
      }
    }
    return tree.size() <= MOST_NODES
        && tree.hasAdjacentChildren()
        && categoryBitCount(tree) <= (long) tree.size() * MOST_CATEGORY_BITS_PER_NODE;
  }

  FlatTree(Member member, TileColumns columns) {
    Tree tree = member.tree();
    output = member.output();
    topSplits = new TopSplits(tree, columns);
    int[] heights = tree.heights();
    depth = Arrays.stream(topSplits.exits()).map(exit -> heights[exit]).max().orElseThrow();
    nodes = new long[tree.size()];
    categoryRanges = new long[tree.size()];
    categoryBits = new long[(int) (categoryBitCount(tree) / Long.SIZE) + 1];
    leaves = new float[tree.leafSize()][tree.size()];
    int nextBit = 1;
    for (int node = 0; node < tree.size(); node++) {
      int[] categories = tree.rightCategories()[node];
      if (tree.isLeaf(node)) {
        nodes[node] = pack(Integer.MAX_VALUE, 0, node);
        for (int component = 0; component < leaves.length; component++) {
          leaves[component][node] = tree.leafValue(node, component) * member.weight();
        }
      } else if (categories == null) {
        int highestLeft = Tile.numberKey(tree.conditions()[node]) - 1;
        nodes[node] = pack(highestLeft, columns.of(tree, node), tree.left()[node]);
      } else {
        nodes[node] = pack(Integer.MAX_VALUE, columns.of(tree, node), tree.left()[node]);
        nextBit = addCategories(node, categories, tree.missingGoesLeft()[node], nextBit);
      }
    }
    numericLevels = nextBit == 1 ? Math.min(depth, CROWDED_LEVELS) : 0;
  }

  /** Adds each row's leaf to {@code margins[output][offset + row]}. */
  void addTo(Tile tile, float[][] margins, int offset) {
    int rows = tile.rows();
    int[] at = tile.nodes;
    topSplits.descend(tile);
    for (int level = 0; level < numericLevels; level++) {
      stepNumeric(nodes, tile.keys, at, rows);
    }
    if (numericLevels < depth) {
      Arrays.setAll(tile.moving, row -> row);
      for (int level = numericLevels, count = rows; level < depth && count > 0; level++) {
        count = step(tile.keys, at, tile.moving, count);
      }
    }
    for (int component = 0; component < leaves.length; component++) {
      float[] values = leaves[component];
      float[] sums = margins[output + component];
      for (int row = 0; row < rows; row++) {
        sums[offset + row] += values[at[row]];
      }
    }
  }

  private static void stepNumeric(long[] nodes, int[] keys, int[] at, int rows) {
    for (int row = 0; row < rows; row++) {
      long node = nodes[at[row]];
      at[row] = child(node, keys[firstKey(node) + row]);
    }
  }

  /** Takes the first {@code count} moving rows down a level, and says how many of them moved. */
  private int step(int[] keys, int[] at, int[] moving, int count) {
    int moved = 0;
    for (int i = 0; i < count; i++) {
      int row = moving[i];
      int from = at[row];
      long node = nodes[from];
      int key = keys[firstKey(node) + row];
      long range = categoryRanges[from];
      int bit = (int) (range >>> 32) + Math.min(key & Integer.MAX_VALUE, (int) range);
      int to = child(node, key) + ((int) (categoryBits[bit >>> 6] >>> bit) & 1);
      at[row] = to;
      moving[moved] = row;
      moved += -(from ^ to) >>> 31;
    }
    return moved;
  }

  private static long pack(int highestLeft, int column, int left) {
    return ((long) highestLeft << 32) | ((long) column << 16) | left;
  }

  private static int firstKey(long node) {
    return ((int) node >>> 16) * Tile.ROWS;
  }

  private static int child(long node, int key) {
    return ((int) node & 0xffff) + (int) (((node >> 32) - key) >>> 63);
  }

  private int addCategories(int node, int[] categories, boolean missingGoesLeft, int start) {
    int bits = (int) bitCount(categories);
    categoryRanges[node] = ((long) start << 32) | (bits - 1);
    if (!missingGoesLeft) {
      setBit(start + Tile.MISSING_CATEGORY);
    }
    for (int code : categories) {
      setBit(start + Tile.FIRST_CATEGORY + code);
    }
    return start + bits;
  }

  private void setBit(int bit) {
    categoryBits[bit >>> 6] |= 1L << bit;
  }

  private static long categoryBitCount(Tree tree) {
    long bits = 1;
    for (int[] categories : tree.rightCategories()) {
      bits += categories == null ? 0 : bitCount(categories);
    }
    return bits;
  }

  /** Room for the highest code, and one clear bit for all that are higher. */
  private static long bitCount(int[] categories) {
    long highest = categories.length == 0 ? -1 : categories[categories.length - 1];
    return Tile.FIRST_CATEGORY + highest + 2;
  }
}
