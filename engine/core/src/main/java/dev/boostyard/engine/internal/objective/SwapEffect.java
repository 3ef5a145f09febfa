package dev.boostyard.engine.internal.objective;

/** How much a query's metric would change if the rows at two ranks traded places. */
interface SwapEffect {
  /** For ranks {@code upper < lower} with different labels; never negative. */
  double of(int upper, int lower);

  static SwapEffect onNdcg(Query query, double idealGain, boolean exponential) {
    double[] gains = new double[query.size()];
    double[] discounts = new double[query.size()];
    for (int rank = 0; rank < gains.length; rank++) {
      gains[rank] = Query.gain(query.labels()[rank], exponential);
      discounts[rank] = Query.discount(rank);
    }
    return (upper, lower) ->
        Math.abs((gains[upper] - gains[lower]) * (discounts[upper] - discounts[lower])) / idealGain;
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
    return (upper, lower) -> {
      // The relevant row's precision at either rank, and one hit more or less for those between.
      double atUpper = (hits[upper] + labels[lower]) / (upper + 1);
      double atLower = hits[lower] / (lower + 1);
      double between = reciprocals[lower - 1] - reciprocals[upper];
      return Math.abs(atUpper - atLower + between) / hits[labels.length - 1];
    };
  }
}
