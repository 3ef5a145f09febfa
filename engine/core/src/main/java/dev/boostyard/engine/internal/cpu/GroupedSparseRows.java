package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sparse rows, cut into groups of neighbouring columns. A group's part of a histogram stays in the
 * level-2 cache, and finding a row's bin takes a search of only a few entries.
 */
final class GroupedSparseRows {
  private static final int SLOTS_PER_GROUP = 1 << 16;

  /** With fewer entries in a row of a group, visiting the row costs more than the cache saves. */
  private static final int LEAST_ENTRIES = 4;

  private final BinLayout layout;

  /** Where each group's slots start, and where the last one's end. */
  private final int[] firstSlots;

  private final BinnedRows.Sparse[] groups;

  GroupedSparseRows(BinnedRows.Sparse rows, ThreadPool threads) {
    layout = rows.layout();
    long affordable = rows.cells() / LEAST_ENTRIES / Math.max(1, rows.rows());
    int count = Math.clamp(affordable, 1, Math.ceilDiv(layout.slots() + 1, SLOTS_PER_GROUP));
    firstSlots = new int[count + 1];
    for (int group = 1, column = 0; group <= count; group++) {
      while (layout.firstSlots()[column] < (long) layout.slots() * group / count) {
        column++;
      }
      firstSlots[group] = layout.firstSlots()[column];
    }
    groups = count == 1 ? new BinnedRows.Sparse[] {rows} : cut(rows, count, threads);
  }

  /** The rows, with at least this column's entries. */
  BinnedRows holding(int column) {
    int group = 0;
    while (firstSlots[group + 1] < layout.firstSlots()[column + 1]) {
      group++;
    }
    return groups[group];
  }

  List<ColumnGroup> columnGroups(RowPartitioner partitioner, Kernels kernels) {
    return IntStream.range(0, groups.length)
        .<ColumnGroup>mapToObj(
            i ->
                new SparseColumnGroup(
                    groups[i], firstSlots[i], firstSlots[i + 1], partitioner, kernels))
        .toList();
  }

  private BinnedRows.Sparse[] cut(BinnedRows.Sparse rows, int count, ThreadPool threads) {
    int[][] offsets = new int[count][rows.rows() + 1];
    threads.forRanges(
        rows.rows(),
        ExecutionContext.ROWS_PER_TASK,
        (from, to, _) -> count(rows, from, to, offsets));
    var cut = new BinnedRows.Sparse[count];
    threads.forEach(count, (group, _) -> cut[group] = withRoomFor(offsets[group]));
    threads.forRanges(
        rows.rows(), ExecutionContext.ROWS_PER_TASK, (from, to, _) -> copy(rows, from, to, cut));
    return cut;
  }

  private void count(BinnedRows.Sparse rows, int from, int to, int[][] sizes) {
    for (int row = from; row < to; row++) {
      for (int entry = rows.offsets()[row], group = 0; entry < rows.offsets()[row + 1]; entry++) {
        while (rows.slots()[entry] >= firstSlots[group + 1]) {
          group++;
        }
        sizes[group][row + 1]++;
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

  private static void copy(BinnedRows.Sparse rows, int from, int to, BinnedRows.Sparse[] groups) {
    for (int row = from, entry = rows.offsets()[from]; row < to; row++) {
      for (BinnedRows.Sparse group : groups) {
        int size = group.offsets()[row + 1] - group.offsets()[row];
        System.arraycopy(rows.slots(), entry, group.slots(), group.offsets()[row], size);
        entry += size;
      }
    }
  }
}
