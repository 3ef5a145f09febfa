package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PASS_COLUMNS;

import dev.boostyard.engine.internal.binning.BinLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The few columns that one loop over a batch of rows sums, into a histogram of their own that fits
 * the level-1 cache. The loop has no branch, so it always handles a fixed number of positions; one
 * without a column adds to slots that nobody reads.
 *
 * <pre>
 *   narrow   starts = 0, 256, 512, …        a row holds the bin, and the loop adds the start
 *   wide     starts = 0, 300, 1001, 1002    a row holds start + bin (two columns: 300 and 701 slots)
 * </pre>
 *
 * @param offset the byte of a row at which its bins start
 * @param starts each position's first slot in the pass's histogram
 * @param slots the size of that histogram
 */
record Pass(boolean narrow, int offset, int[] columns, int[] starts, int slots) {
  /** A wide bin is stored as its slot in the pass's histogram. */
  private static final int LAST_WIDE_SLOT = Character.MAX_VALUE;

  /** Lays out wide columns from the start of a row. */
  static List<Pass> overWide(int[] columns, BinLayout layout) {
    List<Pass> passes = new ArrayList<>();
    for (int from = 0, to = 0; from < columns.length; from = to) {
      int[] starts = new int[WIDE_PASS_COLUMNS];
      int slots = 0;
      for (int position = 0; position < WIDE_PASS_COLUMNS; position++) {
        // A lone column may take every slot; its last is then that of missing values, and unread.
        starts[position] = Math.min(slots, LAST_WIDE_SLOT);
        boolean fits =
            to == from + position
                && to < columns.length
                && (position == 0 || slots + layout.slotsOf(columns[to]) <= LAST_WIDE_SLOT);
        slots += fits ? layout.slotsOf(columns[to]) : 1;
        to += fits ? 1 : 0;
      }
      passes.add(
          new Pass(false, end(passes), Arrays.copyOfRange(columns, from, to), starts, slots));
    }
    return passes;
  }

  /** Lays out narrow columns from a row's byte {@code offset} on. */
  static List<Pass> overNarrow(int[] columns, int positions, int offset) {
    int[] starts = IntStream.range(0, positions).map(position -> position * NARROW_SLOTS).toArray();
    List<Pass> passes = new ArrayList<>();
    for (int from = 0; from < columns.length; from += positions) {
      int[] some = Arrays.copyOfRange(columns, from, Math.min(columns.length, from + positions));
      passes.add(new Pass(true, offset + from, some, starts, positions * NARROW_SLOTS));
    }
    return passes;
  }

  /** The byte of a row at which these passes' bins end. */
  static int end(List<Pass> passes) {
    return passes.isEmpty() ? 0 : passes.getLast().end();
  }

  int end() {
    return offset + (narrow ? columns.length : WIDE_PASS_COLUMNS * Character.BYTES);
  }

  boolean hasAny(boolean[] wanted) {
    for (int column : columns) {
      if (wanted[column]) {
        return true;
      }
    }
    return false;
  }
}
