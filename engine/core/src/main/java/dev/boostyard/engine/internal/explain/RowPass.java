package dev.boostyard.engine.internal.explain;

import static dev.boostyard.engine.internal.explain.ShapTree.NONE;

import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.model.Tree;

/**
 * Takes one row through a tree, by the formulas of {@link TreeShap}. {@link TilePass} does the same
 * operations in the same order, so a change here must be made there too.
 */
final class RowPass {
  static final int BYTES_PER_SPLIT = 11 * Double.BYTES;

  /** By edge: o, d, and the child's V. */
  private final double[] taken;

  private final double[] gaps;
  private final double[] values;

  /** By split: a, P, and what it has been credited at this point and at all so far. */
  private final double[] known;

  private final double[] reach;
  private final double[] pointCredits;
  private final double[] credits;

  /** By split, the derivative of the chance of the edge to it, divided by that chance. */
  private final double[] slopes;

  RowPass(int mostSplits) {
    taken = new double[2 * mostSplits];
    gaps = new double[2 * mostSplits];
    values = new double[2 * mostSplits];
    known = new double[mostSplits];
    reach = new double[mostSplits];
    pointCredits = new double[mostSplits];
    credits = new double[mostSplits];
    slopes = new double[mostSplits];
  }

  /** Adds a term's SHAP values to {@code sums[slot]}. */
  void addContributions(Term term, FeatureChunk chunk, int row, double[] sums) {
    decide(term, chunk, row);
    for (int point = 0; point < term.rule().size(); point++) {
      descend(term, point);
      ascend(term, point);
    }
    collect(term.tree(), sums);
  }

  /**
   * Also adds each split's interactions with those above it to {@code pairs[its slot][their slot]}.
   * The diagonal gets values that mean nothing.
   */
  void addInteractions(Term term, FeatureChunk chunk, int row, double[] sums, double[][] pairs) {
    decide(term, chunk, row);
    for (int point = 0; point < term.rule().size(); point++) {
      descend(term, point);
      ascend(term, point);
      findSlopes(term, point);
      creditPairs(term.tree(), pairs);
    }
    collect(term.tree(), sums);
  }

  private void decide(Term term, FeatureChunk chunk, int row) {
    ShapTree splits = term.tree();
    Tree tree = splits.tree;
    for (int split = 0; split < splits.splits(); split++) {
      int node = splits.nodes[split];
      int earlier = splits.earlierEdges[split];
      double arrives = earlier == NONE ? 1 : taken[earlier];
      int child = tree.child(node, chunk.value(row, tree.features()[node]));
      int left = 2 * split;
      int right = left + 1;
      taken[right] = child == tree.right()[node] ? arrives : 0;
      taken[left] = arrives - taken[right];
      for (int edge = left; edge <= right; edge++) {
        gaps[edge] = taken[edge] - splits.shares[edge] * arrives;
        if (splits.children[edge] < 0) {
          values[edge] = splits.leafValue(splits.children[edge], term.component());
        }
      }
      credits[split] = 0;
    }
  }

  private void descend(Term term, int point) {
    ShapTree tree = term.tree();
    for (int split = 0; split < tree.splits(); split++) {
      known[split] = term.rule().knownChance(point, tree.earlierShares[split]);
    }
    reach[0] = 1;
    for (int split = 1; split < tree.splits(); split++) {
      int edge = tree.parentEdges[split];
      reach[split] = reach[edge >> 1] * (tree.shares[edge] + known[edge >> 1] * gaps[edge]);
    }
  }

  private void ascend(Term term, int point) {
    ShapTree tree = term.tree();
    for (int split = tree.splits() - 1; split >= 0; split--) {
      double z = tree.earlierShares[split];
      double left = values[2 * split];
      double right = values[2 * split + 1];
      double change = gaps[2 * split] * left + gaps[2 * split + 1] * right;
      double mean = tree.shares[2 * split] * left + tree.shares[2 * split + 1] * right;
      if (split > 0) {
        values[tree.parentEdges[split]] = mean + known[split] * change;
      }
      pointCredits[split] = term.rule().creditWeight(point, z) * reach[split] * change;
      credits[split] += pointCredits[split];
    }
  }

  private void collect(ShapTree tree, double[] sums) {
    for (int split : tree.postOrder) {
      sums[tree.slots[split]] += credits[split];
    }
  }

  /** The slope is d·a′ / (s + a·d), here in a form that never divides by zero. */
  private void findSlopes(Term term, int point) {
    ShapTree tree = term.tree();
    Quadrature rule = term.rule();
    for (int split = 1; split < tree.splits(); split++) {
      int edge = tree.parentEdges[split];
      double before = tree.earlierShares[edge >> 1];
      double after = before * tree.shares[edge];
      double ifTaken = (before - after) / rule.factor(point, after);
      double ifOtherTaken = -1 / (1 - rule.points()[point]);
      slopes[split] =
          (taken[edge] * ifTaken + taken[edge ^ 1] * ifOtherTaken) / rule.factor(point, before);
    }
  }

  private void creditPairs(ShapTree tree, double[][] pairs) {
    for (int split = 1; split < tree.splits(); split++) {
      double credit = pointCredits[split];
      double[] partners = pairs[tree.slots[split]];
      for (int below = split; below > 0 && credit != 0; ) {
        int above = tree.parentEdges[below] >> 1;
        partners[tree.slots[above]] += credit * slopes[below];
        below = above;
      }
    }
  }
}
