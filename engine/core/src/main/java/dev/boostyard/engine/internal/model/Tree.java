package dev.boostyard.engine.internal.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One finished tree, as parallel arrays indexed by node. Node 0 is the root.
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
}
