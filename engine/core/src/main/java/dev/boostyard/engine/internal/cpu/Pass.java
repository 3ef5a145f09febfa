package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PLACES;

import dev.boostyard.engine.internal.binning.BinLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The few columns that one loop over a batch of rows sums, in a histogram of their own that fits
 * the level-1 cache. A place without a column adds to slots that nobody reads.
 *
 * @param offset the byte of a row at which its bins start
 * @param starts each place's first slot in the pass's histogram
 * @param slots the size of that histogram
 */
record Pass(boolean narrow, int offset, int[] columns, int[] starts, int slots) {
  /** A wide bin is stored as its slot in the pass's histogram. */
  private static final int LAST_WIDE_SLOT = Character.MAX_VALUE;

  /** Lays out wide columns from the start of a row. */
  static List<Pass> overWide(int[] columns, BinLayout layout) {
    List<Pass> passes = new ArrayList<>();
    for (int from = 0, to = 0; from < columns.length; from = to) {
      int[] starts = new int[WIDE_PLACES];
      int slots = 0;
      for (int place = 0; place < WIDE_PLACES; place++) {
        // A lone column may take every slot; its last is then that of missing values, and unread.
        starts[place] = Math.min(slots, LAST_WIDE_SLOT);
        boolean fits =
            to == from + place
                && to < columns.length
                && (place == 0 || slots + layout.slotsOf(columns[to]) <= LAST_WIDE_SLOT);
        slots += fits ? layout.slotsOf(columns[to]) : 1;
        to += fits ? 1 : 0;
      }
      passes.add(
          new Pass(false, end(passes), Arrays.copyOfRange(columns, from, to), starts, slots));
    }
    return passes;
  }

  /** Lays out narrow columns from a row's byte {@code offset} on. */
  static List<Pass> overNarrow(int[] columns, int places, int offset) {
    int[] starts = IntStream.range(0, places).map(place -> place * NARROW_SLOTS).toArray();
    List<Pass> passes = new ArrayList<>();
    for (int from = 0; from < columns.length; from += places) {
      int[] some = Arrays.copyOfRange(columns, from, Math.min(columns.length, from + places));
      passes.add(new Pass(true, offset + from, some, starts, places * NARROW_SLOTS));
    }
    return passes;
  }

  /** The byte of a row at which these passes' bins end. */
  static int end(List<Pass> passes) {
    return passes.isEmpty() ? 0 : passes.getLast().end();
  }

  int end() {
    return offset + (narrow ? columns.length : WIDE_PLACES * Character.BYTES);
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
