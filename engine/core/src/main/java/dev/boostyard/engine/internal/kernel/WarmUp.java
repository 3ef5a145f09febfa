package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_PASS_COLUMNS;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.ROOT_PASS_COLUMNS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.kernel.Kernels.Gathered;
import dev.boostyard.engine.internal.kernel.Kernels.RowRange;
import dev.boostyard.engine.internal.kernel.Kernels.Threshold;
import java.util.Arrays;

/**
 * Takes the dense kernels through short calls, so that a node's JIT compiles each of them once. One
 * that it met in a long call would be compiled for the middle of its loop, thrown away at the
 * loop's end and compiled anew, with every thread waiting or interpreting vector code.
 */
final class WarmUp {
  /** Few, since Java interprets each vector operation, and would compile all that this takes. */
  private static final int ROWS = 3;

  /** For loops that take several values in each turn. */
  private static final int VALUES = 17;

  /** Enough to pass the thresholds in {@code node.flags}. */
  private static final int CALLS = 16;

  private WarmUp() {}

  static Kernels of(Kernels kernels) {
    byte[] bins = new byte[SLICE * (ROWS + 1)];
    byte[][] columns = new byte[ROOT_PASS_COLUMNS][];
    Arrays.fill(columns, bins);
    long[] pairs = new long[HistogramLayout.length(ROWS)];
    long[] histogram = new long[HistogramLayout.length(NARROW_PASS_COLUMNS * NARROW_SLOTS)];
    int[] order = new int[VALUES];
    var gathered = new Gathered(pairs.clone(), bins.clone());
    var sides = new Kernels.LeftSides(new long[VALUES], new long[VALUES], 0, 0);
    double[] bounds = new double[VALUES];
    var bound = new GainBound(1, 1, 1, 1, 1, 1, 1);
    for (int call = 0; call < CALLS; call++) {
      int rows = call % 8 == 0 ? 0 : ROWS - call % 2;
      int values = call % 8 == 0 ? 0 : VALUES - call % 2;
      var range = new RowRange(order, 0, rows, 0);
      kernels.addColumns(columns, pairs, 0, rows, histogram);
      kernels.partition(Threshold.OF_SIDES, order, 0, values, new int[VALUES]);
      kernels.gather(pairs, bins, SLICE, 0, range, gathered);
      kernels.gatherSlices(bins, SLICE, 0, range, gathered.slices());
      kernels.addNarrow(bins, 0, call % 4 == 1 ? 1 : NARROW_PASS_COLUMNS, pairs, rows, histogram);
      kernels.addWide(bins, 0, pairs, rows, histogram);
      kernels.addBounds(sides, values & -Kernels.BOUND_BATCH, bound, bounds, bounds, 1);
    }
    return kernels;
  }

  static void ofQuads(Kernels kernels) {
    byte[] slices = new byte[SLICE * (ROWS + 1)];
    long[] quads = new long[Quads.offset(ROWS)];
    long[] sums = quads.clone();
    int[] order = new int[ROWS];
    for (int call = 0; call < CALLS; call++) {
      int rows = call % 8 == 0 ? 0 : ROWS - call % 2;
      kernels.gatherQuads(quads, new RowRange(order, 0, rows, 0), sums);
      kernels.addQuads(
          slices, new Kernels.SliceColumns(0, 1, 0, call % 4 == 1 ? -1 : 1), quads, rows, sums);
    }
  }
}
