package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.internal.model.Tree.NONE;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Lays one tree out as XGBoost's file has it. */
final class TreeWriter {
  /** XGBoost's mark for the root's parent, and for a pruned node's feature. */
  private static final int ABSENT = Integer.MAX_VALUE;

  /** XGBoost's condition where there is neither a threshold nor a leaf value. */
  private static final float FILLER = Float.MIN_VALUE;

  private final Tree tree;

  /** The tree's node for each id in the file, and the other way round. */
  private final int[] nodes;

  private final int[] ids;
  private final Map<String, Object> file = new HashMap<>();

  private TreeWriter(Tree tree) {
    this.tree = tree;
    // XGBoost loads any numbering, but for a single row takes the right child to be the left plus
    // 1. Its vector-leaf trees cannot have pruned nodes.
    boolean keepsIds =
        tree.hasAdjacentChildren()
            && (tree.leafSize() == 1 || tree.levelOrder().length == tree.size());
    nodes = keepsIds ? IntStream.range(0, tree.size()).toArray() : tree.levelOrder();
    ids = new int[tree.size()];
    for (int id = 0; id < nodes.length; id++) {
      ids[nodes[id]] = id;
    }
  }

  static Map<String, Object> write(Tree tree, int id, int features) {
    var writer = new TreeWriter(tree);
    writer.file.put("id", id);
    writer.file.put("base_weights", select(tree.baseWeights(), writer.nodes, tree.leafSize()));
    writer.file.put("sum_hessian", select(tree.hessianSums(), writer.nodes, 1));
    writer.file.put("loss_changes", select(tree.gains(), writer.nodes, 1));
    writer.writeNodes(features);
    writer.writeCategories();
    return writer.file;
  }

  private void writeNodes(int featureCount) {
    int size = nodes.length;
    boolean vectors = tree.leafSize() > 1;
    int[] left = new int[size];
    int[] right = new int[size];
    int[] parents = new int[size];
    int[] features = new int[size];
    boolean[] defaultLeft = new boolean[size];
    float[] conditions = new float[size];
    // Every node starts out marked as pruned, until the walk from the root reaches it.
    Arrays.fill(left, NONE);
    Arrays.fill(right, NONE);
    Arrays.fill(features, ABSENT);
    Arrays.fill(defaultLeft, true);
    parents[0] = vectors ? NONE : ABSENT;
    int[] reached = tree.levelOrder();
    for (int node : reached) {
      int id = ids[node];
      boolean isLeaf = tree.isLeaf(node);
      features[id] = isLeaf ? 0 : tree.features()[node];
      defaultLeft[id] = !isLeaf && tree.missingGoesLeft()[node];
      conditions[id] = (isLeaf && vectors) || isCategorical(id) ? FILLER : tree.conditions()[node];
      if (!isLeaf) {
        left[id] = ids[tree.left()[node]];
        right[id] = ids[tree.right()[node]];
        parents[left[id]] = id;
        parents[right[id]] = id;
      }
    }
    if (vectors) {
      int[] leaves = Arrays.stream(nodes).filter(tree::isLeaf).toArray();
      for (int row = 0; row < leaves.length; row++) {
        right[ids[leaves[row]]] = row;
      }
      file.put("leaf_weights", select(tree.leafVectors(), leaves, tree.leafSize()));
    }
    file.put("left_children", left);
    file.put("right_children", right);
    file.put("parents", parents);
    file.put("split_indices", features);
    file.put("default_left", defaultLeft);
    file.put("split_conditions", conditions);
    file.put(
        "tree_param",
        Map.of(
            "num_deleted", Integer.toString(size - reached.length),
            "num_feature", Integer.toString(featureCount),
            "num_nodes", Integer.toString(size),
            "size_leaf_vector", Integer.toString(tree.leafSize())));
  }

  private void writeCategories() {
    int[] splits = IntStream.range(0, nodes.length).filter(this::isCategorical).toArray();
    boolean[] types = new boolean[nodes.length];
    long[] starts = new long[splits.length];
    long[] sizes = new long[splits.length];
    IntStream.Builder codes = IntStream.builder();
    for (int i = 0; i < splits.length; i++) {
      int[] categories = requireNonNull(tree.rightCategories()[nodes[splits[i]]]);
      types[splits[i]] = true;
      starts[i] = i == 0 ? 0 : starts[i - 1] + sizes[i - 1];
      sizes[i] = categories.length;
      Arrays.stream(categories).forEach(codes);
    }
    file.put("split_type", types);
    file.put("categories_nodes", splits);
    file.put("categories_segments", starts);
    file.put("categories_sizes", sizes);
    file.put("categories", codes.build().toArray());
  }

  private boolean isCategorical(int id) {
    return !tree.isLeaf(nodes[id]) && tree.rightCategories()[nodes[id]] != null;
  }

  private static float[] select(float[] values, int[] wanted, int width) {
    float[] selected = new float[wanted.length * width];
    for (int i = 0; i < wanted.length; i++) {
      System.arraycopy(values, wanted[i] * width, selected, i * width, width);
    }
    return selected;
  }
}
