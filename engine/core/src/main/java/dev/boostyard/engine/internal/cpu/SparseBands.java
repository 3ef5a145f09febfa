package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sparse rows, cut into <i>bands</i> of neighbouring columns. A band's part of a histogram stays in
 * the level-2 cache, and finding a row's bin takes a search of only a few entries.
 */
final class SparseBands {
  private static final int SLOTS_PER_BAND = 1 << 16;

  /** With fewer entries in a row of a band, visiting the row costs more than the cache saves. */
  private static final int LEAST_ENTRIES = 4;

  private final BinLayout layout;

  /** Where each band's slots start, and where the last one's end. */
  private final int[] firstSlots;

  private final BinnedRows.Sparse[] bands;

  SparseBands(BinnedRows.Sparse rows, ThreadPool threads) {
    layout = rows.layout();
    long affordable = rows.cells() / LEAST_ENTRIES / Math.max(1, rows.rows());
    int count = Math.clamp(affordable, 1, Math.ceilDiv(layout.slots() + 1, SLOTS_PER_BAND));
    firstSlots = new int[count + 1];
    for (int band = 1, column = 0; band <= count; band++) {
      while (layout.firstSlots()[column] < (long) layout.slots() * band / count) {
        column++;
      }
      firstSlots[band] = layout.firstSlots()[column];
    }
    bands = count == 1 ? new BinnedRows.Sparse[] {rows} : cut(rows, count, threads);
  }

  /** The rows, with at least this column's entries. */
  BinnedRows holding(int column) {
    int band = 0;
    while (firstSlots[band + 1] < layout.firstSlots()[column + 1]) {
      band++;
    }
    return bands[band];
  }

  List<Panel> panels(RowLists lists, Kernels kernels) {
    return IntStream.range(0, bands.length)
        .<Panel>mapToObj(
            i -> new SparsePanel(bands[i], firstSlots[i], firstSlots[i + 1], lists, kernels))
        .toList();
  }

  private BinnedRows.Sparse[] cut(BinnedRows.Sparse rows, int count, ThreadPool threads) {
    int[][] offsets = new int[count][rows.rows() + 1];
    threads.forRanges(
        rows.rows(),
        ExecutionContext.ROWS_PER_TASK,
        (from, to, _) -> count(rows, from, to, offsets));
    var cut = new BinnedRows.Sparse[count];
    threads.forEach(count, (band, _) -> cut[band] = withRoomFor(offsets[band]));
    threads.forRanges(
        rows.rows(), ExecutionContext.ROWS_PER_TASK, (from, to, _) -> copy(rows, from, to, cut));
    return cut;
  }

  private void count(BinnedRows.Sparse rows, int from, int to, int[][] sizes) {
    for (int row = from; row < to; row++) {
      for (int entry = rows.offsets()[row], band = 0; entry < rows.offsets()[row + 1]; entry++) {
        while (rows.slots()[entry] >= firstSlots[band + 1]) {
          band++;
        }
        sizes[band][row + 1]++;
      }
    }
  }

  /** Turns the rows' sizes into their offsets. */
  private BinnedRows.Sparse withRoomFor(int[] sizes) {
    for (int row = 1; row < sizes.length; row++) {
      sizes[row] += sizes[row - 1];
    }
    return new BinnedRows.Sparse(layout, sizes, new int[sizes[sizes.length - 1]]);
  }

  private static void copy(BinnedRows.Sparse rows, int from, int to, BinnedRows.Sparse[] bands) {
    for (int row = from, entry = rows.offsets()[from]; row < to; row++) {
      for (BinnedRows.Sparse band : bands) {
        int size = band.offsets()[row + 1] - band.offsets()[row];
        System.arraycopy(rows.slots(), entry, band.slots(), band.offsets()[row], size);
        entry += size;
      }
    }
  }
}
