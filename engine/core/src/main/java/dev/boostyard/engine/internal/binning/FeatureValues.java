package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.support.Workers;

/** This node's raw training values, feature by feature. */
sealed interface FeatureValues permits DenseValues, SparseValues {
  static FeatureValues of(Rows rows, int features, boolean sparse, Workers threads) {
    return sparse ? new SparseValues(rows, features) : new DenseValues(rows, features, threads);
  }

  /** How many values the feature has here that are not missing. */
  int count(int feature);

  /** Writes those values, each as a key packed with its row, in row order. */
  void copyEntries(int feature, long[] entries);

  BinnedRows bin(BinLayout layout, Workers threads);
}
