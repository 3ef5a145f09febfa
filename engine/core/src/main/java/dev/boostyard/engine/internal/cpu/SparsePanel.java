package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import java.util.Arrays;

/** A band of sparse data: a row's entries are slot numbers already. */
record SparsePanel(
    BinnedRows.Sparse rows, int firstSlot, int endSlot, RowLists lists, Kernels kernels)
    implements Panel {
  @Override
  public int work() {
    return 1 + rows.slots().length / Math.max(1, rows.rows());
  }

  /** Skipping an entry would cost as much as adding it. */
  @Override
  public void use(boolean[] columns) {}

  @Override
  public void deliver(int node, Scratch scratch, Sink sink) {
    sink.take(
        scratch.histogram(0, endSlot), 2 * firstSlot, 2 * firstSlot, 2 * (endSlot - firstSlot));
  }

  @Override
  public void sum(int node, int firstLane, int endLane, long[] pairs, Scratch scratch) {
    sumInto(scratch.histogram(0, endSlot), node, firstLane, endLane, pairs);
  }

  /** A scratch as large as the histogram, for each thread, is more than wide data can afford. */
  @Override
  public void sumWhole(int node, int lanes, long[] pairs, Scratch scratch, long[] histogram) {
    sumInto(histogram, node, 0, lanes, pairs);
  }

  private void sumInto(long[] histogram, int node, int firstLane, int endLane, long[] pairs) {
    Arrays.fill(histogram, 2 * firstSlot, 2 * endSlot, 0);
    int[] order = lists.order();
    int[] offsets = rows.offsets();
    for (int lane = firstLane; lane < endLane; lane++) {
      for (int i = lists.from(node, lane), end = lists.to(node, lane); i < end; i++) {
        int row = order[i];
        kernels.addSparse(rows.slots(), offsets[row], offsets[row + 1], pairs, row, histogram);
      }
    }
  }
}
