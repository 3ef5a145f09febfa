package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.kernel.Kernels;
import java.util.ArrayList;
import java.util.List;

/** One thread's buffers for summing histograms. */
final class Scratch {
  /** How many rows are gathered at a time. */
  static final int BATCH = 1024;

  /** With a slice to spare, since a pass's empty places may lie past its row's. */
  final Kernels.Gathered rows =
      new Kernels.Gathered(new long[2 * BATCH], new byte[Kernels.SLICE * (BATCH + 1)]);

  private final List<long[]> histograms = new ArrayList<>();

  /** One of several small histograms, which holds what its last user left. */
  long[] histogram(int number, int slots) {
    while (histograms.size() <= number) {
      histograms.add(new long[0]);
    }
    if (histograms.get(number).length < 2 * slots) {
      histograms.set(number, new long[2 * slots]);
    }
    return histograms.get(number);
  }
}
