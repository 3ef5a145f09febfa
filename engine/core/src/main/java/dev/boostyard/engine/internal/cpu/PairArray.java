package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.binning.Quads;

/** Where one output's gradient pairs lie: that of row {@code r} at {@code first + stride * r}. */
record PairArray(long[] values, int first, int stride) {
  static PairArray alone(int rows) {
    return new PairArray(new long[HistogramLayout.length(rows)], 0, HistogramLayout.STRIDE);
  }

  /** One of the four outputs of some {@link Quads}. */
  static PairArray within(long[] quads, int output) {
    return new PairArray(quads, Quads.FIRST + HistogramLayout.offset(output), Quads.STRIDE);
  }
}
