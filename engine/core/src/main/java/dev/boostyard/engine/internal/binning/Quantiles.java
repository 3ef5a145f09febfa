package dev.boostyard.engine.internal.binning;

import static dev.boostyard.engine.Collective.Reduction.SUM;

import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.List;

/** Exact weighted quantiles of values that are spread over the nodes. No value leaves its node. */
public final class Quantiles {
  private Quantiles() {}

  /**
   * For each column and each of its thresholds, the key of the first value whose cumulative weight
   * over all nodes exceeds the threshold.
   *
   * <p>All searches bisect the 32-bit keys together, so they take 32 exchanges in all.
   *
   * @param thresholds {@code [column][i]}, equally many per column, each below its total weight
   */
  public static int[][] firstExceeding(
      List<Distribution> columns, long[][] thresholds, ExecutionContext context) {
    int each = columns.isEmpty() ? 0 : thresholds[0].length;
    int[][] keys = new int[columns.size()][each];
    if (context.gang().size() == 1 || columns.isEmpty()) {
      for (int c = 0; c < keys.length; c++) {
        long[] wanted = thresholds[c];
        Distribution column = columns.get(c);
        Arrays.setAll(keys[c], i -> column.keyExceeding(wanted[i]));
      }
      return keys;
    }
    // Before each step, a search's answer lies among the 2·half keys from keys[c][i] on.
    Arrays.stream(keys).forEach(lowest -> Arrays.fill(lowest, Integer.MIN_VALUE));
    long[] weights = new long[columns.size() * each];
    for (int bit = 31; bit >= 0; bit--) {
      int half = 1 << bit;
      context
          .threads()
          .forEach(
              columns.size(),
              (c, _) -> {
                for (int i = 0; i < each; i++) {
                  weights[c * each + i] = columns.get(c).weightUpTo(keys[c][i] + half - 1);
                }
              });
      context.gang().allreduce(weights, SUM);
      for (int c = 0; c < keys.length; c++) {
        for (int i = 0; i < each; i++) {
          keys[c][i] += weights[c * each + i] > thresholds[c][i] ? 0 : half;
        }
      }
    }
    return keys;
  }
}
