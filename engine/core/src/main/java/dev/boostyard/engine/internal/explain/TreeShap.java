package dev.boostyard.engine.internal.explain;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Exact Shapley values, where a feature that is left out is averaged over by hessian sums.
 *
 * <p>Let each feature be known with probability t. A feature's Shapley value is the integral, over
 * t from 0 to 1, of the derivative of the expected margin by that feature's own probability. The
 * interaction of two features is half the integral of the second derivative by both. These are
 * polynomials of lower degree than the tree's depth, so a few points integrate them exactly.
 *
 * <p>An edge passes on a share s of its split's hessian sum. Over a feature's edges on the way to a
 * split, let z be the product of the shares, and o be 1 if the row takes them all, else 0. Then
 *
 * <pre>
 *   f = z + (1 − z)·t              the chance of passing those edges, for a row that takes them
 *   a = t / f                      the chance that the feature is known, given that
 *   d = (o after the edge) − s·o   what knowing it changes, so the edge's chance is s + a·d
 *
 *   down   P(child) = P(split) · (s + a·d)           the chance of reaching a node
 *   up     V(split) = Σ s·V(child) + a · Σ d·V(child)   the expected leaf from there on
 *          credit   = P(split) · a′ · Σ d·V(child)      for the split's feature, with a′ = z / f²
 * </pre>
 *
 * <p>The points depend on the tree alone. {@link RowPass} and {@link TilePass} round alike, so a
 * row gets the same bits alone and in a batch.
 */
public final class TreeShap {
  /** Some passes are recursive. */
  private static final int DEEPEST = 1_000;

  /** Fewer rows do not repay the start of a vector loop. */
  private static final int FEWEST_TILE_ROWS = 16;

  private final int features;

  /** The features that some split uses, in ascending order. A position here is a slot. */
  private final int[] splitFeatures;

  /** By output. Trees without a split have none. */
  private final List<List<Term>> terms;

  private final double[] expectedValues;
  private final int mostSplits;

  /** The splits of all terms, each times its points. */
  private final long steps;

  private final TilePass.Shape tiles;

  public TreeShap(Ensemble ensemble) {
    List<Member> members = ensemble.members();
    for (int i = 0; i < members.size(); i++) {
      requireExplainable(members.get(i).tree(), i);
    }
    features = ensemble.header().features().count();
    splitFeatures = splitFeatures(members);
    expectedValues = new double[ensemble.header().outputs()];
    terms = Stream.<List<Term>>generate(ArrayList::new).limit(expectedValues.length).toList();
    List<ShapTree> trees = members.stream().map(each -> new ShapTree(each, splitFeatures)).toList();
    Map<Integer, Quadrature> rules = new HashMap<>();
    for (ShapTree tree : trees) {
      Quadrature rule = rules.computeIfAbsent(tree.points(), Quadrature::ofSize);
      for (int component = 0; component < tree.tree.leafSize(); component++) {
        int output = tree.member.output() + component;
        expectedValues[output] += tree.expectedValue(component);
        if (tree.splits() > 0) {
          terms.get(output).add(new Term(tree, component, rule));
        }
      }
    }
    mostSplits = trees.stream().mapToInt(ShapTree::splits).max().orElse(0);
    steps = terms.stream().flatMap(List::stream).mapToLong(Term::steps).sum();
    tiles = TilePass.Shape.of(trees, splitFeatures.length);
  }

  private static void requireExplainable(Tree tree, int index) {
    int levels = tree.depth();
    if (levels > DEEPEST) {
      throw MODEL.error(
          "tree %d is %d levels deep; contributions need a depth of at most %d"
              .formatted(index, levels, DEEPEST));
    }
    if (levels > 0 && tree.hessianSums()[0] == 0) {
      throw MODEL.error(
          "contributions need hessian sums, which XGBoost did not store for tree %d"
              .formatted(index));
    }
  }

  private static int[] splitFeatures(List<Member> members) {
    var used = new BitSet();
    for (Member member : members) {
      Tree tree = member.tree();
      for (int node = 0; node < tree.size(); node++) {
        if (!tree.isLeaf(node)) {
          used.set(tree.features()[node]);
        }
      }
    }
    return used.stream().toArray();
  }

  /** What the trees add to an output when no feature is known. */
  public double expectedValue(int output) {
    return expectedValues[output];
  }

  /** About how many trees a row could be predicted from in the time of its contributions. */
  public long contributionCost() {
    return steps / 4;
  }

  public long interactionCost() {
    return 4 * steps + (long) terms.size() * features * features / 4;
  }

  /** What one call of {@link #contributions} allocates besides its results. */
  public long workingBytes(int rows) {
    long byRows =
        (long) RowPass.BYTES_PER_SPLIT * mostSplits + (long) Double.BYTES * splitFeatures.length;
    return Math.max(byRows, Math.min(rows, tiles.rows()) < FEWEST_TILE_ROWS ? 0 : tiles.bytes());
  }

  /** {@link #contributions} is fastest for multiples of this many rows. */
  public int tileRows() {
    return tiles.rows();
  }

  /** Sets {@code into[offset + row]} to the row's contributions, as {@code [output][feature]}. */
  public void contributions(FeatureChunk chunk, int from, int to, float[][][] into, int offset) {
    for (int row = from; row < to; row++) {
      into[offset + row] = new float[terms.size()][features];
    }
    int capacity = Math.min(tiles.rows(), to - from);
    if (capacity < FEWEST_TILE_ROWS) {
      byRows(chunk, from, to, into, offset);
    } else {
      byTiles(chunk, from, to, capacity, into, offset);
    }
  }

  private void byRows(FeatureChunk chunk, int from, int to, float[][][] into, int offset) {
    var pass = new RowPass(mostSplits);
    double[] sums = new double[splitFeatures.length];
    for (int row = from; row < to; row++) {
      for (int output = 0; output < terms.size(); output++) {
        Arrays.fill(sums, 0);
        for (Term term : terms.get(output)) {
          pass.addContributions(term, chunk, row, sums);
        }
        for (int slot = 0; slot < sums.length; slot++) {
          into[offset + row][output][splitFeatures[slot]] = (float) sums[slot];
        }
      }
    }
  }

  private void byTiles(
      FeatureChunk chunk, int from, int to, int capacity, float[][][] into, int offset) {
    var pass = new TilePass(tiles, capacity);
    double[][] sums = new double[splitFeatures.length][capacity];
    for (int first = from; first < to; first += capacity) {
      int rows = Math.min(capacity, to - first);
      pass.load(chunk, first, rows);
      for (int output = 0; output < terms.size(); output++) {
        for (Term term : terms.get(output)) {
          pass.addContributions(term, sums);
        }
        for (int slot = 0; slot < sums.length; slot++) {
          for (int row = 0; row < rows; row++) {
            into[offset + first + row][output][splitFeatures[slot]] = (float) sums[slot][row];
            sums[slot][row] = 0;
          }
        }
      }
    }
  }

  /**
   * Sets {@code into[offset + row]} to the row's interactions, as {@code [output][first * features
   * + second]}.
   */
  public void interactions(FeatureChunk chunk, int from, int to, float[][][] into, int offset) {
    var pass = new RowPass(mostSplits);
    double[] sums = new double[splitFeatures.length];
    double[][] pairs = new double[sums.length][sums.length];
    for (int row = from; row < to; row++) {
      into[offset + row] = new float[terms.size()][];
      for (int output = 0; output < terms.size(); output++) {
        Arrays.fill(sums, 0);
        Arrays.stream(pairs).forEach(partners -> Arrays.fill(partners, 0));
        for (Term term : terms.get(output)) {
          pass.addInteractions(term, chunk, row, sums, pairs);
        }
        into[offset + row][output] = matrix(sums, pairs);
      }
    }
  }

  /** The diagonal gets what the interactions leave of each feature's SHAP value. */
  private float[] matrix(double[] contributions, double[][] pairs) {
    float[] matrix = new float[features * features];
    for (int first = 0; first < pairs.length; first++) {
      int line = splitFeatures[first] * features;
      double rest = contributions[first];
      for (int second = 0; second < pairs.length; second++) {
        if (second != first) {
          double half = (pairs[first][second] + pairs[second][first]) / 2;
          matrix[line + splitFeatures[second]] = (float) half;
          rest -= half;
        }
      }
      matrix[line + splitFeatures[first]] = (float) rest;
    }
    return matrix;
  }
}
