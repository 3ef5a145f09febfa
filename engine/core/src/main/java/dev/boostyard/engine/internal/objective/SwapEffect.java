package dev.boostyard.engine.internal.objective;

import java.util.Arrays;

/** How much a query's metric would change if the rows at two ranks traded places. */
interface SwapEffect {
  SwapEffect ONE = (_, _, count, into) -> Arrays.fill(into, 0, count, 1);

  /** For pairs of ranks {@code upper < lower} with different labels; never negative. */
  void weigh(int[] uppers, int[] lowers, int count, double[] into);

  static SwapEffect onNdcg(Query query, double idealGain, boolean exponential) {
    double[] gains = new double[query.size()];
    double[] discounts = new double[query.size()];
    for (int rank = 0; rank < gains.length; rank++) {
      gains[rank] = Query.gain(query.labels()[rank], exponential);
      discounts[rank] = Query.discount(rank);
    }
    return (uppers, lowers, count, into) -> {
      for (int i = 0; i < count; i++) {
        into[i] =
            (gains[uppers[i]] - gains[lowers[i]]) * (discounts[uppers[i]] - discounts[lowers[i]]);
      }
      for (int i = 0; i < count; i++) { // Apart, so that it divides in SIMD.
        into[i] = Math.abs(into[i]) / idealGain;
      }
    };
  }

  static SwapEffect onAveragePrecision(Query query) {
    float[] labels = query.labels();
    // Up to and including each rank: the relevant rows, and the sum of 1 / position over them.
    double[] hits = new double[labels.length];
    double[] reciprocals = new double[labels.length];
    for (int rank = 0; rank < labels.length; rank++) {
      hits[rank] = (rank == 0 ? 0 : hits[rank - 1]) + labels[rank];
      reciprocals[rank] = (rank == 0 ? 0 : reciprocals[rank - 1]) + labels[rank] / (rank + 1.0);
    }
    return (uppers, lowers, count, into) -> {
      for (int i = 0; i < count; i++) {
        int upper = uppers[i];
        int lower = lowers[i];
        // The relevant row's precision at either rank, and one hit more or less for those between.
        double atUpper = (hits[upper] + labels[lower]) / (upper + 1);
        double atLower = hits[lower] / (lower + 1);
        double between = reciprocals[lower - 1] - reciprocals[upper];
        into[i] = Math.abs(atUpper - atLower + between) / hits[labels.length - 1];
      }
    };
  }
}
