package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;

/**
 * Those bins of a column that one {@link Bundle} sums, which are mostly all.
 *
 * @param firstSlot where the first of them lies in a histogram
 * @param bins how many they are
 * @param firstCode the code of the first, which the others' follow
 * @param codes how many codes the rows may have, with those that nobody reads
 */
record ColumnPart(int column, int firstSlot, int bins, int firstCode, int codes) {
  static ColumnPart whole(int column, BinLayout layout) {
    return new ColumnPart(
        column, layout.firstSlots()[column], layout.bins()[column], 0, layout.slotsOf(column));
  }

  /** Rows of the last bin and those without a value share the last code. */
  ColumnPart withoutLastBin() {
    return new ColumnPart(column, firstSlot, bins - 1, 0, bins);
  }

  /** A flag, which is 1 for the rows of the last bin. */
  ColumnPart lastBin() {
    return new ColumnPart(column, firstSlot + bins - 1, 1, 1, 2);
  }
}
