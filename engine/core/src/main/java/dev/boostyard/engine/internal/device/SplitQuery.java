package dev.boostyard.engine.internal.device;

import java.util.List;

/**
 * A request for a node's best split.
 *
 * @param totals the sum of the node's rows, on all nodes; one for each value of a leaf
 * @param bounds likewise
 * @param columns the ones that it may split on, ascending
 */
public record SplitQuery(
    int histogramId, List<GradientSum> totals, List<Bounds> bounds, int[] columns) {
  /** The range that monotone constraints leave to a node's weight. */
  public record Bounds(float lower, float upper) {
    public static final Bounds NONE = new Bounds(Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY);

    public float clamp(float weight) {
      return weight < lower ? lower : weight > upper ? upper : weight;
    }
  }
}
