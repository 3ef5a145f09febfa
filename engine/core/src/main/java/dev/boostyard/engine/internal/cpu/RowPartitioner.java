package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device.NodeSplit;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.Threshold;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Arrays;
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
 *
 * <p>Rows that a tree's sample leaves out need their leaf, but no summing. They are set aside in a
 * second <i>segment</i> of each block, which is partitioned like the first.
 */
final class RowPartitioner {
  /** A block's share of a column and of the row list stays in the level-2 cache. */
  private static final int MOST_BLOCK_ROWS = 1 << 16;

  private static final int LEAST_BLOCK_ROWS = 1 << 11;

  /** Below this many rows, one thread is done before another has woken. */
  private static final int PARALLEL_ROWS = 1 << 10;

  /** A split, with the ranges of its three nodes. */
  private record Move(SplitKeys split, int[] parent, int[] left, int[] right) {}

  private final BinLayout layout;
  private final IntFunction<BinnedRows> rowsHolding;
  private final Kernels kernels;
  private final ThreadPool threads;
  private final int blockRows;
  private final int blocks;
  private final int[] order;
  private final int[][] spare;

  /** By node: segment {@code s} of {@code order} runs from {@code [2s]} to {@code [2s + 1]}. */
  private final List<int[]> ranges = new ArrayList<>();

  /** Block {@code b} has segment {@code b} and, if rows are set aside, {@code blocks + b}. */
  private int segments;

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

  /** Where a node's rows in a block start, without those that were set aside. */
  int from(int node, int block) {
    return ranges.get(node)[2 * block];
  }

  int to(int node, int block) {
    return ranges.get(node)[2 * block + 1];
  }

  boolean setsRowsAside() {
    return segments > blocks;
  }

  /** A node's rows, without those that were set aside. */
  int summedRows(int node) {
    return rowsIn(ranges.get(node), blocks);
  }

  private static int rowsIn(int[] range, int firstSegments) {
    int rows = 0;
    for (int segment = 0; segment < firstSegments; segment++) {
      rows += range[2 * segment + 1] - range[2 * segment];
    }
    return rows;
  }

  /**
   * Puts all rows in node 0. Given their gradient pairs by output, it sets aside those that add
   * nothing.
   */
  void reset(List<PairArray> pairs) {
    segments = pairs.isEmpty() ? blocks : 2 * blocks;
    int[] root = new int[2 * segments];
    ranges.clear();
    ranges.add(root);
    threads.forShares(
        blocks,
        (block, worker) -> {
          int from = firstRow(block);
          int to = firstRow(block + 1);
          int middle = to;
          number(order, from, to);
          if (!pairs.isEmpty()) {
            Arrays.fill(spare[worker], 0, to - from, 1);
            pairs.forEach(ofOutput -> keepZerosMarked(ofOutput, from, to, spare[worker]));
            middle = kernels.partition(Threshold.OF_SIDES, order, from, to, spare[worker]);
            setRange(root, blocks + block, middle, to);
          }
          setRange(root, block, from, middle);
        });
  }

  private static void number(int[] order, int from, int to) {
    for (int row = from; row < to; row++) {
      order[row] = row;
    }
  }

  private static void keepZerosMarked(PairArray pairs, int from, int to, int[] sides) {
    long[] values = pairs.values();
    int stride = pairs.stride();
    for (int row = from, at = pairs.first() + stride * from; row < to; row++, at += stride) {
      long bits = values[at + HistogramLayout.GRADIENT] | values[at + HistogramLayout.HESSIAN];
      sides[row - from] &= (int) (~(bits | -bits) >>> 63);
    }
  }

  /** Returns how many rows went left from each node. */
  long[] partition(List<NodeSplit> splits) {
    Move[] moves = new Move[splits.size()];
    long moving = 0;
    for (int i = 0; i < moves.length; i++) {
      ranges.add(new int[2 * segments]);
      ranges.add(new int[2 * segments]);
    }
    for (int i = 0; i < moves.length; i++) {
      NodeSplit split = splits.get(i);
      moves[i] =
          new Move(
              new SplitKeys(
                  split.condition(), layout, rowsHolding.apply(split.condition().column())),
              ranges.get(split.node()),
              ranges.get(split.left()),
              ranges.get(split.left() + 1));
      moving += rowsIn(moves[i].parent, segments);
    }
    threads.forRanges(
        blocks,
        moving < PARALLEL_ROWS ? Math.max(1, blocks) : 1,
        (firstBlock, endBlock, worker) -> {
          for (int block = firstBlock; block < endBlock; block++) {
            for (Move move : moves) {
              partitionBlock(move, block, spare[worker]);
            }
          }
        });
    long[] leftRows = new long[moves.length];
    Arrays.setAll(leftRows, i -> rowsIn(moves[i].left, segments));
    return leftRows;
  }

  private void partitionBlock(Move move, int block, int[] keys) {
    for (int segment = block; segment < segments; segment += blocks) {
      int from = move.parent[2 * segment];
      int to = move.parent[2 * segment + 1];
      if (from < to) {
        move.split.lookUp(order, from, to, keys);
        int middle = kernels.partition(move.split.threshold(), order, from, to, keys);
        setRange(move.left, segment, from, middle);
        setRange(move.right, segment, middle, to);
      }
    }
  }

  private static void setRange(int[] range, int segment, int from, int to) {
    range[2 * segment] = from;
    range[2 * segment + 1] = to;
  }

  /** Adds {@code values[i]} to {@code byRow} for every row of {@code nodes[i]}. */
  void addByNode(int[] nodes, float[] values, float[] byRow) {
    threads.forShares(
        blocks,
        (block, _) -> {
          for (int segment = block; segment < segments; segment += blocks) {
            for (int i = 0; i < nodes.length; i++) {
              add(values[i], order, from(nodes[i], segment), to(nodes[i], segment), byRow);
            }
          }
        });
  }

  private static void add(float value, int[] order, int from, int to, float[] byRow) {
    for (int i = from; i < to; i++) {
      byRow[order[i]] += value;
    }
  }
}
