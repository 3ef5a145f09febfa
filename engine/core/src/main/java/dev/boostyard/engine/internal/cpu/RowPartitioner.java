package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.device.Device.NodeSplit;
import dev.boostyard.engine.internal.device.SplitCondition;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Which rows each tree node holds.
 *
 * <p>The rows are cut into <i>blocks</i> once and never leave theirs, so threads partition blocks
 * with no copying between them. Within its block, a node's rows lie together, in ascending order:
 *
 * <pre>
 *            block 0         block 1
 *   before   0 1 2 3 4       5 6 7 8 9      node 0: 0–5 and 5–10
 *   after    1 4|0 2 3       5 8 9|6 7      node 1: 0–2 and 5–8; node 2: 2–5 and 8–10
 * </pre>
 */
final class RowPartitioner {
  /** A block's share of a column and of the row list stays in the level-2 cache. */
  private static final int MOST_BLOCK_ROWS = 1 << 16;

  private static final int LEAST_BLOCK_ROWS = 1 << 11;

  /** Below this many rows, one thread is done before another has woken. */
  private static final int PARALLEL_ROWS = 1 << 10;

  private final BinLayout layout;
  private final IntFunction<BinnedRows> rowsHolding;
  private final Kernels kernels;
  private final ThreadPool threads;
  private final int blockRows;
  private final int blocks;
  private final int[] order;
  private final int[][] spare;

  /**
   * By node: block {@code b}'s part of {@code order} runs from {@code [2b]} to {@code [2b + 1]}.
   */
  private final List<int[]> ranges = new ArrayList<>();

  /** {@code rowsHolding} gives the rows in which a column's bins are found soonest. */
  RowPartitioner(
      BinLayout layout,
      int rows,
      IntFunction<BinnedRows> rowsHolding,
      Kernels kernels,
      ThreadPool threads) {
    this.layout = layout;
    this.rowsHolding = rowsHolding;
    this.kernels = kernels;
    this.threads = threads;
    blockRows =
        Math.clamp(Math.ceilDiv(rows, 4 * threads.count()), LEAST_BLOCK_ROWS, MOST_BLOCK_ROWS);
    blocks = Math.ceilDiv(rows, blockRows);
    order = new int[rows];
    spare = new int[threads.count()][blockRows];
  }

  int blocks() {
    return blocks;
  }

  int firstRow(int block) {
    return (int) Math.min((long) block * blockRows, order.length);
  }

  int[] order() {
    return order;
  }

  int from(int node, int block) {
    return ranges.get(node)[2 * block];
  }

  int to(int node, int block) {
    return ranges.get(node)[2 * block + 1];
  }

  int size(int node) {
    int size = 0;
    for (int block = 0; block < blocks; block++) {
      size += to(node, block) - from(node, block);
    }
    return size;
  }

  /** Puts all rows in node 0. */
  void reset() {
    int[] root = new int[2 * blocks];
    ranges.clear();
    ranges.add(root);
    threads.forEach(
        blocks,
        (block, _) -> {
          root[2 * block] = firstRow(block);
          root[2 * block + 1] = firstRow(block + 1);
          for (int row = root[2 * block], end = root[2 * block + 1]; row < end; row++) {
            order[row] = row;
          }
        });
  }

  /** Returns how many rows went left from each node. */
  long[] partition(List<NodeSplit> splits) {
    List<byte[]> sides = new ArrayList<>();
    long moving = 0;
    for (NodeSplit split : splits) {
      sides.add(split.condition().sides(layout.bins()[split.condition().column()]));
      moving += size(split.node());
      ranges.add(new int[2 * blocks]);
      ranges.add(new int[2 * blocks]);
    }
    threads.forRanges(
        blocks,
        moving < PARALLEL_ROWS ? Math.max(1, blocks) : 1,
        (firstBlock, endBlock, worker) -> {
          for (int block = firstBlock; block < endBlock; block++) {
            for (int i = 0; i < splits.size(); i++) {
              partitionBlock(splits.get(i), sides.get(i), block, spare[worker]);
            }
          }
        });
    return splits.stream().mapToLong(split -> size(split.left())).toArray();
  }

  private void partitionBlock(NodeSplit split, byte[] sides, int block, int[] rightRows) {
    int from = from(split.node(), block);
    int to = to(split.node(), block);
    SplitCondition condition = split.condition();
    int column = condition.column();
    BinnedRows rows = rowsHolding.apply(column);
    int right;
    if (!(rows instanceof BinnedRows.Dense dense)) {
      right = partitionRange(rows, column, sides, order, from, to, rightRows);
    } else if (!BinnedRows.Dense.isNarrow(layout, column)) {
      right = partitionRange(dense.wide()[column], sides, order, from, to, rightRows);
    } else if (condition.rightCategories() != null) {
      right = partitionRange(dense.narrow()[column], sides, order, from, to, rightRows);
    } else {
      int missingBin = layout.bins()[column];
      var threshold =
          new Kernels.Threshold(
              condition.lastLeftBin(), condition.missingGoesLeft() ? missingBin : -1);
      right = kernels.partition(dense.narrow()[column], threshold, order, from, to, rightRows);
    }
    int middle = to - right;
    System.arraycopy(rightRows, 0, order, middle, right);
    setRange(split.left(), block, from, middle);
    setRange(split.left() + 1, block, middle, to);
  }

  private void setRange(int node, int block, int from, int to) {
    ranges.get(node)[2 * block] = from;
    ranges.get(node)[2 * block + 1] = to;
  }

  // Each loop writes a row to both sides and advances one of them: a branch on the side would be
  // mispredicted for every other row. They return how many went right.

  private static int partitionRange(
      byte[] bins, byte[] sides, int[] order, int from, int to, int[] rightRows) {
    int right = 0;
    for (int i = from; i < to; i++) {
      int row = order[i];
      order[i - right] = row;
      rightRows[right] = row;
      right += sides[bins[row] & 0xff];
    }
    return right;
  }

  private static int partitionRange(
      char[] bins, byte[] sides, int[] order, int from, int to, int[] rightRows) {
    int right = 0;
    for (int i = from; i < to; i++) {
      int row = order[i];
      order[i - right] = row;
      rightRows[right] = row;
      right += sides[bins[row]];
    }
    return right;
  }

  private static int partitionRange(
      BinnedRows rows, int column, byte[] sides, int[] order, int from, int to, int[] rightRows) {
    int right = 0;
    for (int i = from; i < to; i++) {
      int row = order[i];
      order[i - right] = row;
      rightRows[right] = row;
      right += sides[rows.bin(row, column)];
    }
    return right;
  }
}
