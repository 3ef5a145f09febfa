package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_PER_SLICE;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PER_SLICE;

import dev.boostyard.engine.internal.binning.BinLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Up to four columns that one loop over a batch of rows sums, in a histogram of their own that fits
 * the level-1 cache. A place without a column adds to a slot that nobody reads.
 *
 * @param slice the word of a row at which the pass's slice starts
 * @param place where in the slice its bins start
 * @param starts each of the four places' first slot in the pass's histogram
 * @param slots the size of that histogram
 */
record Pass(boolean narrow, int slice, int place, int[] columns, int[] starts, int slots) {
  static final int PLACES = 4;

  /** A wide bin is stored as its slot in the pass's histogram. */
  private static final int LAST_WIDE_SLOT = Character.MAX_VALUE;

  /** Lays out columns of one kind, from a row's word {@code firstWord} on. */
  static List<Pass> over(int[] columns, boolean narrow, int firstWord, BinLayout layout) {
    int perSlice = narrow ? NARROW_PER_SLICE : WIDE_PER_SLICE;
    List<Pass> passes = new ArrayList<>();
    for (int from = 0, to = 0; from < columns.length; from = to) {
      int[] starts = new int[PLACES];
      int slots = 0;
      for (int place = 0; place < PLACES; place++) {
        // A lone column may take every slot; its last is then that of missing values, and unread.
        starts[place] = Math.min(slots, LAST_WIDE_SLOT);
        boolean fits =
            to == from + place
                && to < columns.length
                && (place == 0 || slots + layout.slotsOf(columns[to]) <= LAST_WIDE_SLOT);
        slots += narrow ? NARROW_SLOTS : fits ? layout.slotsOf(columns[to]) : 1;
        to += fits ? 1 : 0;
      }
      int position = PLACES * passes.size();
      passes.add(
          new Pass(
              narrow,
              firstWord + 2 * (position / perSlice),
              position % perSlice,
              Arrays.copyOfRange(columns, from, to),
              starts,
              slots));
    }
    return passes;
  }

  int bits() {
    return narrow ? Byte.SIZE : Character.SIZE;
  }

  /** The word of a row that holds the pass's bins. */
  int word() {
    return slice + place * bits() / Long.SIZE;
  }
}
