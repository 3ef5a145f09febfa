package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.internal.format.Section.ANY;
import static dev.boostyard.engine.internal.model.Tree.NONE;
import static java.lang.Integer.MAX_VALUE;

import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one tree, and checks all that prediction relies on. */
final class TreeReader {
  /** XGBoost takes larger codes for invalid, since a float cannot hold them all. */
  private static final int HIGHEST_CATEGORY = (1 << 24) - 1;

  private final Section file;
  private final int size;
  private final int leafSize;

  private TreeReader(Section file, int outputs) {
    this.file = file;
    Section parameters = file.section("tree_param");
    size = parameters.integer("num_nodes", 1, MAX_VALUE);
    leafSize = Math.max(1, parameters.integer("size_leaf_vector", 0, outputs, 1));
    if (leafSize != 1 && leafSize != outputs) {
      throw parameters.error(
          "size_leaf_vector", "is %d, but there are %d outputs".formatted(leafSize, outputs));
    }
  }

  static Tree read(Section file, int features, int outputs) {
    return new TreeReader(file, outputs).read(features);
  }

  private Tree read(int featureCount) {
    int[] left = file.ints("left_children", size, NONE, size - 1);
    int[] right = file.ints("right_children", size, NONE, size - 1);
    int[] features = file.ints("split_indices", size, NONE, MAX_VALUE);
    int[] defaultLeft = file.ints("default_left", size, 0, 1);
    float[] conditions = file.floats("split_conditions", size);
    float[] baseWeights = file.floats("base_weights", (long) size * leafSize);
    boolean[] reached = reachedNodes(left, right);
    float[] leafVectors =
        leafSize == 1 ? new float[0] : leafVectors(left, right, reached, baseWeights);
    int[] @Nullable [] categories = categories();
    boolean[] missingGoesLeft = new boolean[size];
    for (int node = 0; node < size; node++) {
      if (!reached[node] || left[node] == NONE) {
        left[node] = NONE;
        right[node] = NONE;
        features[node] = 0;
        categories[node] = null;
        conditions[node] = reached[node] && leafSize == 1 ? leafValue(conditions[node], node) : 0;
      } else if (features[node] < 0 || features[node] >= featureCount) {
        throw file.error(
            "split_indices[" + node + "]",
            "is %d, but there are %d features".formatted(features[node], featureCount));
      } else if (categories[node] == null && Float.isNaN(conditions[node])) {
        throw file.error("split_conditions[" + node + "]", "is NaN");
      } else {
        missingGoesLeft[node] = defaultLeft[node] == 1;
      }
    }
    return new Tree(
        left,
        right,
        features,
        conditions,
        missingGoesLeft,
        categories,
        baseWeights,
        statistic("sum_hessian"),
        statistic("loss_changes"),
        leafSize,
        leafVectors);
  }

  private boolean[] reachedNodes(int[] left, int[] right) {
    boolean[] reached = new boolean[size];
    reached[0] = true;
    int[] queue = new int[size];
    for (int next = 0, count = 1; next < count; next++) {
      int node = queue[next];
      for (int side = 0; side < 2 && left[node] != NONE; side++) {
        int child = side == 0 ? left[node] : right[node];
        String key = side == 0 ? "left_children" : "right_children";
        if (child == NONE) {
          throw file.error(key, "gives node %d only one child".formatted(node));
        }
        if (reached[child]) {
          throw file.error(
              key,
              "leads to node %d a second time, from node %d: a tree has no cycle or shared node"
                  .formatted(child, node));
        }
        reached[child] = true;
        queue[count++] = child;
      }
    }
    return reached;
  }

  /** Older versions keep vector leaves among the base weights, newer ones in rows of their own. */
  private float[] leafVectors(int[] left, int[] right, boolean[] reached, float[] baseWeights) {
    boolean ownRows = file.has("leaf_weights");
    float[] rows = ownRows ? file.floats("leaf_weights", ANY) : baseWeights;
    float[] vectors = new float[baseWeights.length];
    for (int node = 0; node < size; node++) {
      if (reached[node] && left[node] == NONE) {
        int row = ownRows ? right[node] : node;
        if (row < 0 || row >= rows.length / leafSize) {
          throw file.error("leaf_weights", "has no row %d, for leaf %d".formatted(row, node));
        }
        for (int component = 0; component < leafSize; component++) {
          vectors[node * leafSize + component] = leafValue(rows[row * leafSize + component], node);
        }
      }
    }
    return vectors;
  }

  private float leafValue(float value, int node) {
    if (!Float.isFinite(value)) {
      throw file.error("leaf " + node, "has the value " + value);
    }
    return value;
  }

  /** Vector-leaf trees from older versions have no statistics. */
  private float[] statistic(String key) {
    return leafSize > 1 && !file.has(key) ? new float[size] : file.floats(key, size);
  }

  private int[] @Nullable [] categories() {
    int[] @Nullable [] byNode = new int[size][];
    if (!file.has("split_type") || file.longs("split_type", ANY).length == 0) {
      return byNode;
    }
    int[] types = file.ints("split_type", size, 0, 1);
    int[] codes = file.ints("categories", ANY, 0, HIGHEST_CATEGORY);
    int[] nodes = file.ints("categories_nodes", ANY, 0, size - 1);
    int[] starts = file.ints("categories_segments", nodes.length, 0, codes.length);
    int[] counts = file.ints("categories_sizes", nodes.length, 0, codes.length);
    for (int i = 0, end = 0; i < nodes.length; end = starts[i] + counts[i], i++) {
      // Segments that overlapped could multiply a small file into a huge model.
      if (starts[i] < end || counts[i] > codes.length - starts[i]) {
        throw file.error("categories_segments", "overlap or run past the end of categories");
      }
      if (types[nodes[i]] == 1) {
        byNode[nodes[i]] =
            Arrays.stream(codes, starts[i], starts[i] + counts[i]).sorted().distinct().toArray();
      }
    }
    for (int node = 0; node < size; node++) {
      if (types[node] == 1 && byNode[node] == null) {
        throw file.error("categories_nodes", "lacks the categorical node " + node);
      }
    }
    return byNode;
  }
}
