package dev.boostyard.engine.internal.predict;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Exact Shapley values, where a feature that is left out is averaged over by hessian sums.
 *
 * <p>On the way to a leaf, let z be the share of the hessian that a feature's splits pass on, and o
 * be 1 if the row takes all those splits, else 0. With f(t) = z(1 − t) + o·t, the leaf gives that
 * feature
 *
 * <pre>value · (o − z) · ∫₀¹ (product of the other features' f(t)) dt.</pre>
 *
 * The integrand is a polynomial of lower degree than the tree's depth, so a few points integrate it
 * exactly, and one pass over the tree serves all leaves and features: products go down, sums of
 * leaves come up.
 */
public final class TreeShap {
  /** The pass is recursive. */
  private static final int DEEPEST = 1_000;

  private final List<Member> members;
  private final int features;
  private final Quadrature[] rules;
  private final double[] expectedValues;
  private final int depth;

  public TreeShap(Ensemble ensemble) {
    members = ensemble.members();
    features = ensemble.header().features().count();
    rules = new Quadrature[members.size()];
    expectedValues = new double[ensemble.header().outputs()];
    Map<Integer, Quadrature> bySize = new HashMap<>();
    int deepest = 0;
    for (int i = 0; i < rules.length; i++) {
      Member member = members.get(i);
      int levels = member.tree().depth();
      if (levels > DEEPEST) {
        throw MODEL.error(
            "tree %d is %d levels deep; contributions need a depth of at most %d"
                .formatted(i, levels, DEEPEST));
      }
      if (levels > 0 && member.tree().hessianSums()[0] == 0) {
        throw MODEL.error(
            "contributions need hessian sums, which XGBoost did not store for tree %d"
                .formatted(i));
      }
      deepest = Math.max(deepest, levels);
      rules[i] =
          bySize.computeIfAbsent(Math.ceilDiv(Math.min(levels, features), 2), Quadrature::ofSize);
      for (int component = 0; component < member.tree().leafSize(); component++) {
        expectedValues[member.output() + component] +=
            member.weight() * expectedValue(member.tree(), 0, component);
      }
    }
    depth = deepest;
  }

  /** What the trees add to an output when no feature is known. */
  public double expectedValue(int output) {
    return expectedValues[output];
  }

  /** Sets {@code into[offset + row]} to the row's contributions, as {@code [output][feature]}. */
  public void explain(FeatureChunk chunk, int from, int to, float[][][] into, int offset) {
    double[][] sums = new double[expectedValues.length][features];
    var path = new Path();
    for (int row = from; row < to; row++) {
      for (int i = 0; i < rules.length; i++) {
        Member member = members.get(i);
        for (int component = 0; component < member.tree().leafSize(); component++) {
          new Pass(member, component, rules[i], chunk, row, sums[member.output() + component], path)
              .visit(0, 0);
        }
      }
      into[offset + row] = new float[sums.length][features];
      for (int output = 0; output < sums.length; output++) {
        for (int feature = 0; feature < features; feature++) {
          into[offset + row][output][feature] = (float) sums[output][feature];
        }
        Arrays.fill(sums[output], 0);
      }
    }
  }

  private static double expectedValue(Tree tree, int node, int component) {
    if (tree.isLeaf(node)) {
      return tree.leafValue(node, component);
    }
    int left = tree.left()[node];
    int right = tree.right()[node];
    return share(tree, node, left) * expectedValue(tree, left, component)
        + share(tree, node, right) * expectedValue(tree, right, component);
  }

  private static double share(Tree tree, int parent, int child) {
    double whole = tree.hessianSums()[parent];
    return whole > 0 ? tree.hessianSums()[child] / whole : 0.5;
  }

  /** What is known at each level of the way to the current node; the root's level is 0. */
  private final class Path {
    /** The feature of the split that led to a level, and its z and o there. */
    final int[] feature = new int[depth + 1];

    final double[] z = new double[depth + 1];
    final double[] o = new double[depth + 1];

    /** That feature's 1 / f, at each point. */
    final double[][] inverse = perLevelAndPoint();

    /** The product of all features' f. */
    final double[][] product = perLevelAndPoint();

    /** Over the leaves below, the sum of value times product. */
    final double[][] below = perLevelAndPoint();

    Path() {
      // Level 0 stands for a feature that has not been met, whose f is 1.
      z[0] = 1;
      o[0] = 1;
      Arrays.fill(inverse[0], 1);
      Arrays.fill(product[0], 1);
    }

    int lastSplitOn(int wanted, int level) {
      int found = level;
      while (found > 0 && feature[found] != wanted) {
        found--;
      }
      return found;
    }

    private double[][] perLevelAndPoint() {
      return new double[depth + 1][Math.ceilDiv(depth, 2)];
    }
  }

  /** One row through one tree, for one output. */
  private record Pass(
      Member member,
      int component,
      Quadrature rule,
      FeatureChunk chunk,
      int row,
      double[] sums,
      Path path) {

    /** Fills {@code path.below[level]}, and credits the splits below {@code node}. */
    void visit(int node, int level) {
      Tree tree = member.tree();
      boolean isLeaf = tree.isLeaf(node);
      double value = isLeaf ? (double) tree.leafValue(node, component) * member.weight() : 0;
      for (int q = 0; q < rule.points().length; q++) {
        path.below[level][q] = value * path.product[level][q];
      }
      if (!isLeaf) {
        int taken = tree.child(node, chunk.value(row, tree.features()[node]));
        int earlier = path.lastSplitOn(tree.features()[node], level);
        follow(node, tree.left()[node], taken, level, earlier);
        follow(node, tree.right()[node], taken, level, earlier);
      }
    }

    private void follow(int node, int child, int taken, int level, int earlier) {
      double z = path.z[earlier] * share(member.tree(), node, child);
      double o = child == taken ? path.o[earlier] : 0;
      if (z + o < Float.MIN_VALUE) {
        return; // Nothing gets here, whichever features are known.
      }
      int next = level + 1;
      path.feature[next] = member.tree().features()[node];
      path.z[next] = z;
      path.o[next] = o;
      double[] points = rule.points();
      double[] inverse = path.inverse[next];
      double[] earlierInverse = path.inverse[earlier];
      for (int q = 0; q < points.length; q++) {
        double f = z + (o - z) * points[q];
        inverse[q] = 1 / f;
        path.product[next][q] = path.product[level][q] * earlierInverse[q] * f;
      }
      visit(child, next);
      // The earlier split on this feature will credit these leaves too, so that is taken off.
      double earlierGap = path.o[earlier] - path.z[earlier];
      double credit = 0;
      for (int q = 0; q < points.length; q++) {
        double leaves = path.below[next][q];
        credit +=
            rule.weights()[q] * leaves * ((o - z) * inverse[q] - earlierGap * earlierInverse[q]);
        path.below[level][q] += leaves;
      }
      sums[path.feature[next]] += credit;
    }
  }
}
