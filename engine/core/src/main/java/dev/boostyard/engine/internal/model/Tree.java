package dev.boostyard.engine.internal.model;

import dev.boostyard.engine.internal.matrix.FeatureChunk;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One finished tree, as parallel arrays indexed by node. Node 0 is the root. An imported tree keeps
 * its numbering, so pruned nodes stay in the arrays, as leaves that nothing leads to.
 *
 * @param left the left child, or {@link #NONE} at a leaf
 * @param right the right child; in trees grown here, always the left one plus 1
 * @param conditions a numeric split's threshold (smaller values go left), or a leaf's value
 * @param rightCategories at a categorical split the ascending codes that go right, else null
 * @param baseWeights as XGBoost stores them; {@code leafSize} values per node
 * @param leafSize 1, or how many outputs a vector leaf has
 * @param leafVectors empty, or with vector leaves {@code leafSize} values per node
 */
public record Tree(
    int[] left,
    int[] right,
    int[] features,
    float[] conditions,
    boolean[] missingGoesLeft,
    int[] @Nullable [] rightCategories,
    float[] baseWeights,
    float[] hessianSums,
    float[] gains,
    int leafSize,
    float[] leafVectors) {
  public static final int NONE = -1;

  public int size() {
    return left.length;
  }

  public boolean isLeaf(int node) {
    return left[node] == NONE;
  }

  /** A copy whose arrays may be changed. */
  public Tree copy() {
    return new Tree(
        left.clone(),
        right.clone(),
        features.clone(),
        conditions.clone(),
        missingGoesLeft.clone(),
        rightCategories.clone(),
        baseWeights.clone(),
        hessianSums.clone(),
        gains.clone(),
        leafSize,
        leafVectors.clone());
  }

  /** The same splits, with each leaf's own number as its one value. It is only for predicting. */
  public Tree numberingLeaves() {
    float[] numbers = conditions.clone();
    for (int node = 0; node < numbers.length; node++) {
      numbers[node] = isLeaf(node) ? node : numbers[node];
    }
    return new Tree(
        left,
        right,
        features,
        numbers,
        missingGoesLeft,
        rightCategories,
        baseWeights,
        hessianSums,
        gains,
        1,
        new float[0]);
  }

  /** The child of {@code node} that takes a row with this value of the node's feature. */
  public int child(int node, float value) {
    boolean goesLeft;
    int[] categories = rightCategories[node];
    if (Float.isNaN(value)) {
      goesLeft = missingGoesLeft[node];
    } else if (categories == null) {
      goesLeft = value < conditions[node];
    } else {
      goesLeft = value < 0 || Arrays.binarySearch(categories, (int) value) < 0;
    }
    return goesLeft ? left[node] : right[node];
  }

  /** The leaf that a row ends in. */
  public int leaf(FeatureChunk chunk, int row) {
    int node = 0;
    while (!isLeaf(node)) {
      node = child(node, chunk.value(row, features[node]));
    }
    return node;
  }

  /** One of a leaf's {@link #leafSize} values. */
  public float leafValue(int node, int component) {
    return leafSize == 1 ? conditions[node] : leafVectors[node * leafSize + component];
  }

  /** The nodes that the root leads to, level by level, each left child just before its sibling. */
  public int[] levelOrder() {
    int[] order = new int[size()];
    int count = 1;
    for (int next = 0; next < count; next++) {
      if (!isLeaf(order[next])) {
        order[count++] = left[order[next]];
        order[count++] = right[order[next]];
      }
    }
    return Arrays.copyOf(order, count);
  }

  /** The most splits between the root and a leaf. */
  public int depth() {
    return heights()[0];
  }

  /** For each node, the most splits between it and a leaf. */
  public int[] heights() {
    int[] heights = new int[size()];
    int[] order = levelOrder();
    for (int i = order.length - 1; i >= 0; i--) {
      int node = order[i];
      heights[node] = isLeaf(node) ? 0 : 1 + Math.max(heights[left[node]], heights[right[node]]);
    }
    return heights;
  }

  /** Whether every right child is its left sibling plus 1. */
  public boolean hasAdjacentChildren() {
    return IntStream.range(0, size())
        .allMatch(node -> isLeaf(node) || right[node] == left[node] + 1);
  }
}
