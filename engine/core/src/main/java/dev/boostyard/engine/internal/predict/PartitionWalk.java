package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.Threshold;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;

/**
 * Takes many rows down a tree by partitioning them at each split, as training does. It reads only
 * the cells on a row's path, which for a few trees is quicker than loading a {@link Tile}.
 */
final class PartitionWalk {
  /** Up to this code, a table of sides costs less than searching for each row's category. */
  private static final int LARGEST_TABLED_CODE = 1 << 12;

  private final float[][] columns;
  private final int firstRow;
  private final int[] order;
  private final int[] sides;

  PartitionWalk(FeatureChunk.Dense chunk, int from, int to) {
    columns = chunk.columns();
    firstRow = from;
    order = new int[to - from];
    sides = new int[to - from];
  }

  /** Adds each row's leaf to {@code margins[output][offset + row]}. */
  void addTo(Member member, float[][] margins, int offset) {
    Tree tree = member.tree();
    int[] from = new int[tree.size()];
    int[] to = new int[tree.size()];
    to[0] = order.length;
    number();
    for (int node : tree.levelOrder()) {
      if (tree.isLeaf(node)) {
        for (int component = 0; component < tree.leafSize(); component++) {
          float value = tree.leafValue(node, component) * member.weight();
          add(value, from[node], to[node], margins[member.output() + component], offset);
        }
      } else if (from[node] < to[node]) {
        int middle = partition(tree, node, from[node], to[node]);
        from[tree.left()[node]] = from[node];
        to[tree.left()[node]] = middle;
        from[tree.right()[node]] = middle;
        to[tree.right()[node]] = to[node];
      }
    }
  }

  private void number() {
    for (int i = 0; i < order.length; i++) {
      order[i] = firstRow + i;
    }
  }

  private int partition(Tree tree, int node, int from, int to) {
    float[] values = columns[tree.features()[node]];
    int[] categories = tree.rightCategories()[node];
    int missingSide = tree.missingGoesLeft()[node] ? 0 : 1;
    if (categories == null) {
      compare(values, tree.conditions()[node], missingSide, from, to);
    } else if (categories.length > 0 && categories[categories.length - 1] <= LARGEST_TABLED_CODE) {
      lookUp(values, categories, missingSide, from, to);
    } else {
      for (int i = from; i < to; i++) {
        sides[i - from] = tree.child(node, values[order[i]]) == tree.left()[node] ? 0 : 1;
      }
    }
    return Kernels.best().partition(Threshold.OF_SIDES, order, from, to, sides);
  }

  /** By integer keys, because the JIT would compare floats with a branch. */
  private void compare(float[] values, float threshold, int missingSide, int from, int to) {
    long highestLeft = Tile.numberKey(threshold) - 1L;
    for (int i = from; i < to; i++) {
      float value = values[order[i]];
      int side = (int) ((highestLeft - Tile.numberKey(value)) >>> 63);
      sides[i - from] = side ^ ((side ^ missingSide) & Tile.missingMask(value));
    }
  }

  private void lookUp(float[] values, int[] categories, int missingSide, int from, int to) {
    byte[] byCode = new byte[categories[categories.length - 1] + 2]; // Higher codes go left.
    for (int code : categories) {
      byCode[code] = 1;
    }
    for (int i = from; i < to; i++) {
      float code = values[order[i]];
      int side = code >= 0 ? byCode[Math.min((int) code, byCode.length - 1)] : 0;
      sides[i - from] = side | (missingSide & Tile.missingMask(code));
    }
  }

  private void add(float value, int from, int to, float[] sums, int offset) {
    for (int i = from; i < to; i++) {
      sums[offset + order[i]] += value;
    }
  }
}
