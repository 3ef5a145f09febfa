package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.math.PortableMath;
import java.util.stream.IntStream;

/**
 * One query's rows, ranked by falling score; ties keep the dataset's order.
 *
 * @param rows by rank, the row's position in the arrays that the query was taken from
 * @param labels by rank
 * @param scores by rank
 */
public record Query(int[] rows, float[] labels, float[] scores) {
  /** How many queries make one task. */
  public static final int QUERIES_PER_TASK = 64;

  private static final double[] DISCOUNTS =
      IntStream.range(0, 1024).mapToDouble(Query::computeDiscount).toArray();

  public static Query rank(float[] labels, float[] scores, int from, int to) {
    int size = to - from;
    var query =
        new Query(FloatKeys.descendingOrder(scores, from, size), new float[size], new float[size]);
    for (int rank = 0; rank < size; rank++) {
      query.rows[rank] += from;
      query.labels[rank] = labels[query.rows[rank]];
      query.scores[rank] = scores[query.rows[rank]];
    }
    return query;
  }

  public int size() {
    return rows.length;
  }

  /** The discounted cumulative gain of the top ranks. */
  public double discountedGain(int top, boolean exponential) {
    double sum = 0;
    for (int rank = 0; rank < Math.min(top, size()); rank++) {
      sum += gain(labels[rank], exponential) * discount(rank);
    }
    return sum;
  }

  /** The same query in the best possible order; its {@code rows} are ranks in this one. */
  Query ideal() {
    return rank(labels, labels, 0, size());
  }

  /** The best {@link #discountedGain} of each query, given where they start and the last ends. */
  public static double[] idealGains(float[] labels, int[] queries, int top, boolean exponential) {
    double[] gains = new double[queries.length - 1];
    for (int i = 0; i < gains.length; i++) {
      gains[i] = rank(labels, labels, queries[i], queries[i + 1]).discountedGain(top, exponential);
    }
    return gains;
  }

  static double gain(float label, boolean exponential) {
    return exponential ? (double) ((1L << (int) label) - 1) : label;
  }

  static double discount(int rank) {
    return rank < DISCOUNTS.length ? DISCOUNTS[rank] : computeDiscount(rank);
  }

  private static double computeDiscount(int rank) {
    return PortableMath.LN2 / PortableMath.log(rank + 2.0);
  }
}
