package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.internal.math.Randomness.Purpose.LEVEL_COLUMNS;
import static dev.boostyard.engine.internal.math.Randomness.Purpose.NODE_COLUMNS;
import static dev.boostyard.engine.internal.math.Randomness.Purpose.TREE_COLUMNS;
import static dev.boostyard.engine.internal.params.ParameterTable.COLSAMPLE_BYLEVEL;
import static dev.boostyard.engine.internal.params.ParameterTable.COLSAMPLE_BYNODE;
import static dev.boostyard.engine.internal.params.ParameterTable.COLSAMPLE_BYTREE;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which columns the nodes of one tree may split on: nested samples, then interaction constraints.
 */
final class ColumnSampler {
  /** Leaves features of weight 0 a chance, for when the sample needs more than the others. */
  private static final double LEAST_WEIGHT = 1e-6;

  private final int[] features;
  private final Constraints constraints;
  private final float shareOfLevel;
  private final float shareOfNode;
  private final Randomness random;
  private final int[] ofTree;
  private final Map<Integer, int[]> ofLevel = new HashMap<>();

  ColumnSampler(BinLayout layout, Constraints constraints, Settings settings, Randomness random) {
    this.features = layout.features();
    this.constraints = constraints;
    this.shareOfLevel = settings.getFloat(COLSAMPLE_BYLEVEL);
    this.shareOfNode = settings.getFloat(COLSAMPLE_BYNODE);
    this.random = random;
    int[] all = new int[layout.columns()];
    Arrays.setAll(all, column -> column);
    this.ofTree = sample(all, settings.getFloat(COLSAMPLE_BYTREE), random.split(TREE_COLUMNS));
  }

  int[] ofTree() {
    return ofTree;
  }

  /** Whether {@link #of} must wait until a node has its number. */
  boolean needsNodeNumbers() {
    return shareOfNode < 1;
  }

  int[] of(Node node) {
    int[] sampled =
        shareOfLevel < 1 ? ofLevel.computeIfAbsent(node.depth, this::sampleLevel) : ofTree;
    if (shareOfNode < 1) {
      sampled = sample(sampled, shareOfNode, random.split(NODE_COLUMNS).split(node.number));
    }
    if (constraints.interactions().isEmpty() || node.depth == 0) {
      return sampled;
    }
    BitSet allowed = allowedAfter(node.path);
    return Arrays.stream(sampled).filter(column -> allowed.get(features[column])).toArray();
  }

  private int[] sampleLevel(int depth) {
    return sample(ofTree, shareOfLevel, random.split(LEVEL_COLUMNS).split(depth));
  }

  /** The features on the path, and those that share a group with all of it. */
  private BitSet allowedAfter(int[] path) {
    var allowed = new BitSet();
    Arrays.stream(path).forEach(allowed::set);
    for (BitSet group : constraints.interactions()) {
      if (Arrays.stream(path).allMatch(group::get)) {
        allowed.or(group);
      }
    }
    return allowed;
  }

  /** Weighted sampling without replacement: the largest values of ln(u) / weight win. */
  private int[] sample(int[] columns, float share, Randomness draws) {
    int wanted = Math.max(1, (int) (share * columns.length));
    if (wanted >= columns.length) {
      return columns;
    }
    List<Double> weights = constraints.samplingWeights();
    float[] keys = new float[columns.length];
    for (int i = 0; i < keys.length; i++) {
      int feature = features[columns[i]];
      double weight = weights.isEmpty() ? 1 : Math.max(weights.get(feature), LEAST_WEIGHT);
      keys[i] = (float) (PortableMath.log(1 - draws.uniform(feature)) / weight);
    }
    return Arrays.stream(FloatKeys.descendingOrder(keys, 0, keys.length), 0, wanted)
        .map(i -> columns[i])
        .sorted()
        .toArray();
  }
}
