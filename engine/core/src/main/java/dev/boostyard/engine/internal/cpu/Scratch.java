package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.kernel.Kernels;
import java.util.ArrayList;
import java.util.List;

/** One thread's buffers for summing histograms. */
final class Scratch {
  /** How many rows are gathered at a time. */
  static final int BATCH = 1024;

  /** With a slice to spare, since a pass's empty positions may lie past its row's. */
  final Kernels.Gathered rows =
      new Kernels.Gathered(
          new long[HistogramLayout.length(BATCH)], new byte[Kernels.SLICE * (BATCH + 1)]);

  private final List<long[]> histograms = new ArrayList<>();

  private long[] columnSums = new long[0];
  private long[] quads = new long[0];

  /** In place of the pairs of {@link #rows}, for vector leaves. */
  long[] quads() {
    if (quads.length == 0) {
      quads = new long[Quads.offset(BATCH)];
    }
    return quads;
  }

  /** Room for a bundle's slots, apart from that of {@link #histogram}. */
  long[] columnSums(int slots) {
    if (columnSums.length < HistogramLayout.length(slots)) {
      columnSums = new long[HistogramLayout.length(slots)];
    }
    return columnSums;
  }

  /** One of several small histograms, which holds what its last user left. */
  long[] histogram(int number, int slots) {
    while (histograms.size() <= number) {
      histograms.add(new long[0]);
    }
    if (histograms.get(number).length < HistogramLayout.length(slots)) {
      histograms.set(number, new long[HistogramLayout.length(slots)]);
    }
    return histograms.get(number);
  }
}
