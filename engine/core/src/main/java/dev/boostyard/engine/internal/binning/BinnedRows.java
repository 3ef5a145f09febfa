package dev.boostyard.engine.internal.binning;

import java.util.Arrays;

/** This node's training rows as bin numbers. */
public sealed interface BinnedRows {
  int rows();

  /** A row's bin in a column; the column's number of bins if the value is missing. */
  int bin(int row, int column);

  /**
   * One array per column, indexed by row.
   *
   * @param narrow unsigned bins, for columns of at most 256 slots; empty for the others
   * @param wide the bins of those others
   */
  record Dense(int rows, byte[][] narrow, char[][] wide) implements BinnedRows {
    public static boolean isNarrow(BinLayout layout, int column) {
      return layout.slotsOf(column) <= 256;
    }

    @Override
    public int bin(int row, int column) {
      return row < narrow[column].length ? narrow[column][row] & 0xff : wide[column][row];
    }
  }

  /**
   * Row {@code r} fills {@code slots[offsets[r]]} up to {@code slots[offsets[r + 1]]}, ascending.
   */
  record Sparse(BinLayout layout, int[] offsets, int[] slots) implements BinnedRows {
    @Override
    public int rows() {
      return offsets.length - 1;
    }

    @Override
    public int bin(int row, int column) {
      int first = layout.firstSlots()[column];
      int found = Arrays.binarySearch(slots, offsets[row], offsets[row + 1], first);
      int entry = found >= 0 ? found : -found - 1;
      int bins = layout.bins()[column];
      return entry < offsets[row + 1] ? Math.min(slots[entry] - first, bins) : bins;
    }
  }
}
