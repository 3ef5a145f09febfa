package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.device.Device.Division;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Which rows each tree node holds.
 *
 * <p>The rows are cut into <i>lanes</i> once and never leave theirs, so threads divide lanes with
 * no copying between them. Within its lane, a node's rows lie together, in ascending order:
 *
 * <pre>
 *            lane 0          lane 1
 *   before   0 1 2 3 4       5 6 7 8 9      node 0: 0–5 and 5–10
 *   after    1 4|0 2 3       5 8 9|6 7      node 1: 0–2 and 5–8; node 2: 2–5 and 8–10
 * </pre>
 */
final class RowLists {
  /** A lane's share of a column and of the row list stays in the level-2 cache. */
  private static final int MOST_LANE_ROWS = 1 << 16;

  private static final int LEAST_LANE_ROWS = 1 << 11;

  /** Below this many rows, one thread is done before another has woken. */
  private static final int PARALLEL_ROWS = 1 << 10;

  private final BinLayout layout;
  private final IntFunction<BinnedRows> rowsHolding;
  private final Kernels kernels;
  private final ThreadPool threads;
  private final int laneRows;
  private final int lanes;
  private final int[] order;
  private final int[][] spare;

  /** By node: lane {@code l}'s part of {@code order} runs from {@code [2l]} to {@code [2l + 1]}. */
  private final List<int[]> ranges = new ArrayList<>();

  /** {@code rowsHolding} gives the rows in which a column's bins are found soonest. */
  RowLists(
      BinLayout layout,
      int rows,
      IntFunction<BinnedRows> rowsHolding,
      Kernels kernels,
      ThreadPool threads) {
    this.layout = layout;
    this.rowsHolding = rowsHolding;
    this.kernels = kernels;
    this.threads = threads;
    laneRows = Math.clamp(Math.ceilDiv(rows, 4 * threads.count()), LEAST_LANE_ROWS, MOST_LANE_ROWS);
    lanes = Math.ceilDiv(rows, laneRows);
    order = new int[rows];
    spare = new int[threads.count()][laneRows];
  }

  int lanes() {
    return lanes;
  }

  int firstRow(int lane) {
    return (int) Math.min((long) lane * laneRows, order.length);
  }

  int[] order() {
    return order;
  }

  int from(int node, int lane) {
    return ranges.get(node)[2 * lane];
  }

  int to(int node, int lane) {
    return ranges.get(node)[2 * lane + 1];
  }

  int size(int node) {
    int size = 0;
    for (int lane = 0; lane < lanes; lane++) {
      size += to(node, lane) - from(node, lane);
    }
    return size;
  }

  /** Puts all rows in node 0. */
  void reset() {
    int[] root = new int[2 * lanes];
    ranges.clear();
    ranges.add(root);
    threads.forEach(
        lanes,
        (lane, _) -> {
          root[2 * lane] = firstRow(lane);
          root[2 * lane + 1] = firstRow(lane + 1);
          for (int row = root[2 * lane], end = root[2 * lane + 1]; row < end; row++) {
            order[row] = row;
          }
        });
  }

  /** Returns how many rows went left from each node. */
  long[] partition(List<Division> divisions) {
    List<byte[]> sides = new ArrayList<>();
    long moving = 0;
    for (Division division : divisions) {
      sides.add(division.split().sides(layout.bins()[division.split().column()]));
      moving += size(division.node());
      ranges.add(new int[2 * lanes]);
      ranges.add(new int[2 * lanes]);
    }
    threads.forRanges(
        lanes,
        moving < PARALLEL_ROWS ? Math.max(1, lanes) : 1,
        (firstLane, endLane, worker) -> {
          for (int lane = firstLane; lane < endLane; lane++) {
            for (int i = 0; i < divisions.size(); i++) {
              divide(divisions.get(i), sides.get(i), lane, spare[worker]);
            }
          }
        });
    return divisions.stream().mapToLong(division -> size(division.left())).toArray();
  }

  private void divide(Division division, byte[] sides, int lane, int[] rightRows) {
    int from = from(division.node(), lane);
    int to = to(division.node(), lane);
    Split split = division.split();
    int column = split.column();
    BinnedRows rows = rowsHolding.apply(column);
    int right;
    if (!(rows instanceof BinnedRows.Dense dense)) {
      right = divide(rows, column, sides, order, from, to, rightRows);
    } else if (!BinnedRows.Dense.isNarrow(layout, column)) {
      right = divide(dense.wide()[column], sides, order, from, to, rightRows);
    } else if (split.rightCategories() != null) {
      right = divide(dense.narrow()[column], sides, order, from, to, rightRows);
    } else {
      int missingBin = layout.bins()[column];
      var threshold =
          new Kernels.Threshold(split.lastLeftBin(), split.missingGoesLeft() ? missingBin : -1);
      right = kernels.divide(dense.narrow()[column], threshold, order, from, to, rightRows);
    }
    int middle = to - right;
    System.arraycopy(rightRows, 0, order, middle, right);
    setRange(division.left(), lane, from, middle);
    setRange(division.left() + 1, lane, middle, to);
  }

  private void setRange(int node, int lane, int from, int to) {
    ranges.get(node)[2 * lane] = from;
    ranges.get(node)[2 * lane + 1] = to;
  }

  // Each loop writes a row to both sides and advances one of them: a branch on the side would be
  // mispredicted for every other row. They return how many went right.

  private static int divide(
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

  private static int divide(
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

  private static int divide(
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
