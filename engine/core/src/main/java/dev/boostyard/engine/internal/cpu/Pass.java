package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;

import dev.boostyard.engine.internal.binning.BinLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Up to four columns that one loop over a batch of rows sums, in a histogram of their own that fits
 * the level-1 cache. A place without a column adds to a slot that nobody reads.
 *
 * @param offset the byte of a row at which its bins start
 * @param starts each of the four places' first slot in the pass's histogram
 * @param slots the size of that histogram
 */
record Pass(boolean narrow, int offset, int[] columns, int[] starts, int slots) {
  static final int PLACES = 4;

  /** A wide bin is stored as its slot in the pass's histogram. */
  private static final int LAST_WIDE_SLOT = Character.MAX_VALUE;

  /** Lays out columns of one kind, from a row's byte {@code offset} on. */
  static List<Pass> over(int[] columns, boolean narrow, int offset, BinLayout layout) {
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
      int start = passes.isEmpty() ? offset : passes.getLast().end();
      passes.add(new Pass(narrow, start, Arrays.copyOfRange(columns, from, to), starts, slots));
    }
    return passes;
  }

  int end() {
    return offset + PLACES * (narrow ? Byte.BYTES : Character.BYTES);
  }

  /** The byte of a row at which the slice with its bins starts. */
  int slice() {
    return offset - offset % SLICE;
  }
}
