package dev.boostyard.engine.internal.explain;

import static dev.boostyard.engine.internal.explain.ShapTree.NONE;

import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.predict.Tile;
import dev.boostyard.engine.internal.predict.TileColumns;
import java.util.Arrays;
import java.util.List;

/**
 * Takes a tile of rows through a tree together, one in each lane of {@link LaneLoops}. It goes
 * depth first, and so holds arrays for each level, where {@link RowPass} has numbers for each
 * split.
 */
final class TilePass {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  /**
   * The sizes that suit a model.
   *
   * @param rows the most in a tile; 1 if the model cannot be tiled
   * @param bytes about what a pass of so many rows takes, with its sums
   */
  record Shape(
      TileColumns columns, int levels, int points, int highestCategory, int rows, long bytes) {
    /** Enough to repay the start of a vector loop, and few enough for the first-level cache. */
    private static final int MOST_ROWS = 256;

    /** One thread's working memory. A very wide or deep model gets smaller tiles. */
    private static final int MOST_BYTES = 4 << 20;

    private static final int HIGHEST_CATEGORY = 1 << 20;

    static Shape of(List<ShapTree> trees, int slots) {
      var columns = new TileColumns(trees.stream().map(tree -> tree.member).toList());
      int levels = Math.max(1, trees.stream().mapToInt(ShapTree::depth).max().orElse(0));
      int points = trees.stream().mapToInt(ShapTree::points).max().orElse(0);
      int highestCategory = trees.stream().mapToInt(ShapTree::highestCategory).max().orElse(0);
      long doubles = slots + (levels + 1L) * (4 + 3 * points);
      long rowBytes = Double.BYTES * doubles + (long) Integer.BYTES * columns.count();
      boolean fits = columns.isComplete() && highestCategory <= HIGHEST_CATEGORY;
      int rows = fits ? Math.clamp(MOST_BYTES / rowBytes, 1, MOST_ROWS) : 1;
      return new Shape(
          columns, levels, points, highestCategory, rows, rows * rowBytes + highestCategory);
    }
  }

  /** What the split that is being visited on one level holds. The last index is the row. */
  private static final class Level {
    int split;

    /** By side: o, and d. */
    final double[][] taken;

    final double[][] gaps;

    /** By point, P. */
    final double[][] reach;

    /** By side and point, the child's V. */
    final double[][][] childValues;

    Level(int points, int rows) {
      taken = new double[2][rows];
      gaps = new double[2][rows];
      reach = new double[points][rows];
      childValues = new double[2][points][rows];
    }
  }

  private final TileColumns columns;
  private final Tile tile;
  private final int capacity;
  private final Level[] levels;
  private final double[] ones;
  private final double[] credits;
  private final double[][] leafValues;
  private final double[][] rootValues;

  /** By key, 1 for the categories that the current split sends right. The last is always 0. */
  private final byte[] rightKeys;

  TilePass(Shape shape, int capacity) {
    columns = shape.columns;
    this.capacity = capacity;
    tile = new Tile(columns, capacity);
    levels = new Level[shape.levels];
    Arrays.setAll(levels, _ -> new Level(shape.points, capacity));
    ones = new double[capacity];
    Arrays.fill(ones, 1);
    Arrays.fill(levels[0].reach, ones);
    credits = new double[capacity];
    leafValues = new double[2][capacity];
    rootValues = new double[shape.points][capacity];
    rightKeys = new byte[Tile.FIRST_CATEGORY + shape.highestCategory + 2];
  }

  void load(FeatureChunk chunk, int from, int count) {
    tile.load(chunk, from, count);
  }

  /** Adds a term's SHAP values to {@code sums[slot][row]}. */
  void addContributions(Term term, double[][] sums) {
    visit(term, 0, 0, rootValues, sums);
  }

  /** Sets {@code values} to the split's V, and credits it and all below it. */
  private void visit(Term term, int split, int depth, double[][] values, double[][] sums) {
    Level level = levels[depth];
    level.split = split;
    decide(term.tree(), level, depth);
    for (int side = LEFT; side <= RIGHT; side++) {
      int child = term.tree().children[2 * split + side];
      if (child >= 0) {
        descend(term, level, side, levels[depth + 1].reach);
        visit(term, child, depth + 1, level.childValues[side], sums);
      }
    }
    ascend(term, level, values);
    LaneLoops.move(credits, sums[term.tree().slots[split]], tile.rows());
  }

  private void decide(ShapTree tree, Level level, int depth) {
    int rows = tile.rows();
    int node = tree.nodes[level.split];
    int firstKey = columns.of(tree.tree, node) * capacity;
    int[] categories = tree.tree.rightCategories()[node];
    double[] arrives = takenOf(tree.earlierEdges[level.split], depth);
    double[] right = level.taken[RIGHT];
    if (categories == null) {
      int highestLeft = Tile.numberKey(tree.tree.conditions()[node]) - 1;
      LaneLoops.compare(tile.keys, firstKey, highestLeft, arrives, right, rows);
    } else {
      rightKeys[Tile.MISSING_CATEGORY] = (byte) (tree.tree.missingGoesLeft()[node] ? 0 : 1);
      mark(categories, 1);
      LaneLoops.lookUp(tile.keys, firstKey, rightKeys, arrives, right, rows);
      mark(categories, 0);
    }
    LaneLoops.findGaps(
        arrives,
        tree.shares[2 * level.split],
        tree.shares[2 * level.split + 1],
        level.taken,
        level.gaps,
        rows);
  }

  private void mark(int[] categories, int goesRight) {
    for (int code : categories) {
      rightKeys[Tile.FIRST_CATEGORY + code] = (byte) goesRight;
    }
  }

  /** The o of an edge on the way to this depth. */
  private double[] takenOf(int edge, int depth) {
    if (edge == NONE) {
      return ones;
    }
    int above = depth - 1;
    while (levels[above].split != edge / 2) {
      above--;
    }
    return levels[above].taken[edge % 2];
  }

  private void descend(Term term, Level level, int side, double[][] childReach) {
    double share = term.tree().shares[2 * level.split + side];
    double z = term.tree().earlierShares[level.split];
    for (int point = 0; point < term.rule().size(); point++) {
      double known = term.rule().knownChance(point, z);
      LaneLoops.descend(
          level.reach[point], share, known, level.gaps[side], childReach[point], tile.rows());
    }
  }

  private void ascend(Term term, Level level, double[][] values) {
    ShapTree tree = term.tree();
    int left = tree.children[2 * level.split];
    int right = tree.children[2 * level.split + 1];
    if (left < 0) {
      Arrays.fill(leafValues[LEFT], tree.leafValue(left, term.component()));
    }
    if (right < 0) {
      Arrays.fill(leafValues[RIGHT], tree.leafValue(right, term.component()));
    }
    double z = tree.earlierShares[level.split];
    for (int point = 0; point < term.rule().size(); point++) {
      LaneLoops.ascend(
          left < 0 ? leafValues[LEFT] : level.childValues[LEFT][point],
          right < 0 ? leafValues[RIGHT] : level.childValues[RIGHT][point],
          level.gaps,
          tree.shares[2 * level.split],
          tree.shares[2 * level.split + 1],
          term.rule().knownChance(point, z),
          term.rule().creditWeight(point, z),
          level.reach[point],
          values[point],
          credits,
          tile.rows());
    }
  }
}
