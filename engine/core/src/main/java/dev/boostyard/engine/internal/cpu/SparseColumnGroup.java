package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.kernel.Kernels;

/** A group of sparse columns: a row's entries are slot numbers already. */
record SparseColumnGroup(
    BinnedRows.Sparse rows, int firstSlot, int endSlot, RowPartitioner partitioner, Kernels kernels)
    implements ColumnGroup {
  @Override
  public int work() {
    return 1 + rows.slots().length / Math.max(1, rows.rows());
  }

  @Override
  public int slots() {
    return endSlot - firstSlot;
  }

  @Override
  public void clear(long[] histogram) {
    HistogramLayout.clear(histogram, firstSlot, endSlot);
  }

  @Override
  public void copyOut(int node, Scratch scratch, Sink sink) {
    int offset = HistogramLayout.offset(firstSlot);
    sink.take(
        scratch.histogram(0, endSlot), offset, offset, HistogramLayout.length(endSlot - firstSlot));
  }

  @Override
  public void sum(int node, int firstBlock, int endBlock, long[] pairs, Scratch scratch) {
    sumInto(scratch.histogram(0, endSlot), node, firstBlock, endBlock, pairs);
  }

  /** A scratch as large as the histogram, for each thread, is more than wide data can afford. */
  @Override
  public void sumWhole(int node, int blocks, long[] pairs, Scratch scratch, long[] histogram) {
    sumInto(histogram, node, 0, blocks, pairs);
  }

  private void sumInto(long[] histogram, int node, int firstBlock, int endBlock, long[] pairs) {
    clear(histogram);
    int[] order = partitioner.order();
    int[] offsets = rows.offsets();
    for (int block = firstBlock; block < endBlock; block++) {
      for (int i = partitioner.from(node, block), end = partitioner.to(node, block); i < end; i++) {
        int row = order[i];
        kernels.addSparse(rows.slots(), offsets[row], offsets[row + 1], pairs, row, histogram);
      }
    }
  }
}
