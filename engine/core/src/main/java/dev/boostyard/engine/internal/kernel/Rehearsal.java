package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.kernel.Kernels.COLUMN_PLACES;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_PLACES;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;

import dev.boostyard.engine.internal.kernel.Kernels.Gathered;
import dev.boostyard.engine.internal.kernel.Kernels.Picks;
import dev.boostyard.engine.internal.kernel.Kernels.Threshold;
import java.util.Arrays;

/**
 * Takes the dense kernels through short calls, so that a node's JIT compiles each of them once. One
 * that it met in a long call would be compiled for the middle of its loop, thrown away at the
 * loop's end and compiled anew, with every thread waiting or interpreting vector code.
 */
final class Rehearsal {
  private static final int ROWS = 64;

  /** Enough to pass the thresholds in {@code node.flags}. */
  private static final int CALLS = 160;

  private Rehearsal() {}

  static Kernels of(Kernels kernels) {
    byte[] bins = new byte[SLICE * (ROWS + 1)];
    byte[][] columns = new byte[COLUMN_PLACES][];
    Arrays.fill(columns, bins);
    long[] pairs = new long[2 * ROWS];
    long[] histogram = new long[2 * NARROW_PLACES * NARROW_SLOTS];
    int[] order = new int[ROWS];
    var gathered = new Gathered(pairs.clone(), bins.clone());
    for (int call = 0; call < CALLS; call++) {
      int rows = call % 8 == 0 ? 0 : ROWS - call % 2;
      var picks = new Picks(order, 0, rows, 0);
      kernels.addColumns(columns, pairs, 0, rows, histogram);
      kernels.divide(bins, new Threshold(0, -1), order, 0, rows, new int[ROWS]);
      kernels.gather(pairs, bins, SLICE, 0, picks, gathered);
      kernels.gatherSlices(bins, SLICE, 0, picks, gathered.slices());
      kernels.addNarrow(bins, 0, call % 4 == 1 ? 1 : NARROW_PLACES, pairs, rows, histogram);
      kernels.addWide(bins, 0, pairs, rows, histogram);
    }
    return kernels;
  }
}
