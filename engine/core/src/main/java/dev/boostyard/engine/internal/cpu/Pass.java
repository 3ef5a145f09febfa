package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PASS_COLUMNS;

import java.util.ArrayList;
import java.util.List;

/**
 * The few bundles that one loop over a batch of rows sums, into a histogram of their own that fits
 * the level-1 cache. The loop has no branch, so it always handles a fixed number of positions; one
 * without a bundle adds to slots that nobody reads.
 *
 * <pre>
 *   narrow   starts = 0, 256, 512, …        a row holds the code, and the loop adds the start
 *   wide     starts = 0, 300, 1001, 1002    a row holds start + code (two bundles: 300 and 701 codes)
 * </pre>
 *
 * @param offset the byte of a row at which its codes start
 * @param starts each position's first slot in the pass's histogram
 * @param slots the size of that histogram
 */
record Pass(boolean narrow, int offset, Bundle[] bundles, int[] starts, int slots) {
  /** A wide code is stored as its slot in the pass's histogram. */
  private static final int LAST_WIDE_SLOT = Character.MAX_VALUE;

  /** Lays out wide bundles from the start of a row. */
  static List<Pass> overWide(List<Bundle> bundles) {
    List<Pass> passes = new ArrayList<>();
    for (int from = 0, to = 0; from < bundles.size(); from = to) {
      int[] starts = new int[WIDE_PASS_COLUMNS];
      int slots = 0;
      for (int position = 0; position < WIDE_PASS_COLUMNS; position++) {
        // A lone column may take every slot; its last is then that of missing values, and unread.
        starts[position] = Math.min(slots, LAST_WIDE_SLOT);
        boolean fits =
            to == from + position
                && to < bundles.size()
                && (position == 0 || slots + bundles.get(to).codes() <= LAST_WIDE_SLOT);
        slots += fits ? bundles.get(to).codes() : 1;
        to += fits ? 1 : 0;
      }
      passes.add(
          new Pass(
              false, end(passes), bundles.subList(from, to).toArray(new Bundle[0]), starts, slots));
    }
    return passes;
  }

  /** Lays out narrow bundles from a row's byte {@code offset} on. */
  static List<Pass> overNarrow(List<Bundle> bundles, int positions, int offset) {
    int[] starts = new int[positions];
    for (int position = 0; position < positions; position++) {
      starts[position] = position * NARROW_SLOTS;
    }
    List<Pass> passes = new ArrayList<>();
    for (int from = 0; from < bundles.size(); from += positions) {
      List<Bundle> some = bundles.subList(from, Math.min(bundles.size(), from + positions));
      passes.add(
          new Pass(
              true, offset + from, some.toArray(new Bundle[0]), starts, positions * NARROW_SLOTS));
    }
    return passes;
  }

  /** The byte of a row at which these passes' codes end. */
  static int end(List<Pass> passes) {
    return passes.isEmpty() ? 0 : passes.getLast().end();
  }

  int end() {
    return offset + (narrow ? bundles.length : WIDE_PASS_COLUMNS * Character.BYTES);
  }
}
