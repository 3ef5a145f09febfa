package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_PASS_COLUMNS;
import static dev.boostyard.engine.internal.kernel.Kernels.ROOT_PASS_COLUMNS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PASS_COLUMNS;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.RowRange;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The dense bins of some neighbouring columns, packed row by row so that a row is at most one cache
 * line. Wide columns (over 256 slots) come first, with two bytes each; narrow ones follow, with
 * one. Here is a row of 4 wide and 30 narrow columns:
 *
 * <pre>
 *   byte    0        8       15      22      29      36  38  40
 *           | 4 wide |   7   |   7   |   7   |   7   | 2 |pad|
 *   pass        0        1       2       3       4     5
 *   slices  |------- bytes 0 to 31 -------|                      for passes 0 to 3
 *                    |------------ bytes 8 to 39 ------------|   for passes 4 and 5
 * </pre>
 *
 * <p>A node's rows are scattered in memory, so they are summed a batch at a time:
 *
 * <ol>
 *   <li>Copy each row's gradient pair, and a <i>slice</i> of its bytes, into the {@link Scratch}.
 *   <li>For each {@link Pass} within the slice, add the pairs to that pass's small histogram.
 *   <li>If passes remain, copy the next slice and repeat.
 * </ol>
 *
 * <p>After the last batch, {@link #copyOut} moves the sums into the node's histogram. The root's
 * rows are not scattered, so unless a column is wide, it skips the copying and reads the dataset's
 * columns.
 */
final class DenseColumnGroup implements ColumnGroup {
  private static final int MOST_BYTES = 64;

  /** With an array's header this fills a cache line, so that a node's rows start where lines do. */
  private static final int FIRST_ROW_OFFSET = 48;

  private static final int ROWS_PACKED_AT_ONCE = 512;

  /**
   * Long enough for the processor to prefetch a column, and short enough for the pairs to stay in
   * cache.
   */
  private static final int ROOT_BATCH = 8192;

  /** The part of a batch that lies in one block. */
  private record BlockRange(int block, RowRange range) {}

  private final BinLayout layout;
  private final byte[][] narrowColumns;
  private final RowPartitioner partitioner;
  private final Kernels kernels;
  private final int firstSlot;
  private final int endSlot;
  private final int width;
  private final List<Pass> passes = new ArrayList<>();

  /** The root's passes, which read the columns as they lie; none if any column is wide. */
  private final List<Pass> columnPasses;

  /** By block: the block's row {@code r} starts at {@code FIRST_ROW_OFFSET + r * width}. */
  private final byte[][] bins;

  private List<Pass> usedPasses = passes;
  private List<Pass> usedColumnPasses;

  private DenseColumnGroup(
      BinLayout layout,
      BinnedRows.Dense rows,
      int firstColumn,
      int endColumn,
      RowPartitioner partitioner,
      Kernels kernels) {
    this.layout = layout;
    this.narrowColumns = rows.narrow();
    this.partitioner = partitioner;
    this.kernels = kernels;
    firstSlot = layout.firstSlots()[firstColumn];
    endSlot = layout.firstSlots()[endColumn];
    IntPredicate isNarrow = column -> BinnedRows.Dense.isNarrow(layout, column);
    int[] wide = IntStream.range(firstColumn, endColumn).filter(isNarrow.negate()).toArray();
    int[] narrow = IntStream.range(firstColumn, endColumn).filter(isNarrow).toArray();
    passes.addAll(Pass.overWide(wide, layout));
    passes.addAll(Pass.overNarrow(narrow, NARROW_PASS_COLUMNS, Pass.end(passes)));
    columnPasses = wide.length == 0 ? Pass.overNarrow(narrow, ROOT_PASS_COLUMNS, 0) : List.of();
    usedColumnPasses = columnPasses;
    // Padding a row that nearly fills a cache line keeps it from lying across two.
    int bytes = Pass.end(passes);
    int unit = bytes > MOST_BYTES * 3 / 4 ? MOST_BYTES : Long.BYTES;
    width = roundUp(bytes, unit);
    bins = new byte[partitioner.blocks()][];
  }

  /** Cuts the columns into groups and packs their bins. */
  static List<ColumnGroup> pack(
      BinLayout layout,
      BinnedRows.Dense rows,
      RowPartitioner partitioner,
      Kernels kernels,
      ThreadPool threads) {
    List<ColumnGroup> groups = new ArrayList<>();
    for (int first = 0, end = 0; first < layout.columns(); first = end) {
      for (int narrow = 0, wide = 0; end < layout.columns(); end++) {
        boolean isNarrow = BinnedRows.Dense.isNarrow(layout, end);
        narrow += isNarrow ? 1 : 0;
        wide += isNarrow ? 0 : 1;
        if (roundUp(narrow, NARROW_PASS_COLUMNS)
                + Character.BYTES * roundUp(wide, WIDE_PASS_COLUMNS)
            > MOST_BYTES) {
          break;
        }
      }
      var group = new DenseColumnGroup(layout, rows, first, end, partitioner, kernels);
      threads.forEach(partitioner.blocks(), (block, _) -> group.packBlock(rows, block));
      groups.add(group);
    }
    return groups;
  }

  private static int roundUp(int count, int unit) {
    return Math.ceilDiv(count, unit) * unit;
  }

  private void packBlock(BinnedRows.Dense rows, int block) {
    int firstRow = partitioner.firstRow(block);
    int size = partitioner.firstRow(block + 1) - firstRow;
    // A slice may reach past its row.
    byte[] packed = new byte[FIRST_ROW_OFFSET + size * width + SLICE];
    for (int from = 0; from < size; from += ROWS_PACKED_AT_ONCE) {
      int count = Math.min(ROWS_PACKED_AT_ONCE, size - from);
      for (Pass pass : passes) {
        pack(
            rows,
            pass,
            firstRow + from,
            count,
            packed,
            FIRST_ROW_OFFSET + from * width + pass.offset());
      }
    }
    bins[block] = packed;
  }

  private void pack(BinnedRows.Dense rows, Pass pass, int row, int count, byte[] packed, int at) {
    for (int position = 0; position < pass.starts().length; position++) {
      boolean used = position < pass.columns().length;
      if (!pass.narrow()) {
        char[] column = used ? rows.wide()[pass.columns()[position]] : null;
        packColumn(
            column, pass.starts()[position], row, count, packed, at + Character.BYTES * position);
      } else if (used) {
        packColumn(rows.narrow()[pass.columns()[position]], row, count, packed, at + position);
      }
    }
  }

  private void packColumn(byte[] column, int row, int count, byte[] packed, int at) {
    for (int i = 0; i < count; i++) {
      packed[at + i * width] = column[row + i];
    }
  }

  private void packColumn(
      char @Nullable [] column, int firstSlot, int row, int count, byte[] packed, int at) {
    for (int i = 0; i < count; i++) {
      int slot = firstSlot + (column == null ? 0 : column[row + i]);
      Kernels.WIDE.set(packed, at + i * width, (char) slot);
    }
  }

  @Override
  public int firstSlot() {
    return firstSlot;
  }

  @Override
  public int endSlot() {
    return endSlot;
  }

  @Override
  public int work() {
    return usedPasses.stream().mapToInt(pass -> pass.columns().length).sum();
  }

  @Override
  public void use(boolean[] columns) {
    usedPasses = passes.stream().filter(pass -> pass.hasAny(columns)).toList();
    usedColumnPasses = columnPasses.stream().filter(pass -> pass.hasAny(columns)).toList();
  }

  @Override
  public void sum(int node, int firstBlock, int endBlock, long[] pairs, Scratch scratch) {
    // Zeroes just the slots that will be copied out: nobody reads the others.
    copyOut(node, scratch, (sums, from, _, length) -> Arrays.fill(sums, from, from + length, 0));
    if (readsColumns(node)) {
      sumRoot(partitioner.firstRow(firstBlock), partitioner.firstRow(endBlock), pairs, scratch);
    } else {
      sumScattered(node, firstBlock, endBlock, pairs, scratch);
    }
  }

  private boolean readsColumns(int node) {
    return node == 0 && !columnPasses.isEmpty();
  }

  /** The root holds every row, so nothing need be gathered, and memory is read while adding. */
  private void sumRoot(int firstRow, int endRow, long[] pairs, Scratch scratch) {
    byte[][] columns = new byte[ROOT_PASS_COLUMNS][];
    for (int from = firstRow, to; from < endRow; from = to) {
      to = from + Math.min(ROOT_BATCH, endRow - from);
      for (int number = 0; number < usedColumnPasses.size(); number++) {
        Pass pass = usedColumnPasses.get(number);
        for (int position = 0; position < ROOT_PASS_COLUMNS; position++) {
          columns[position] = narrowColumns[pass.columns()[position % pass.columns().length]];
        }
        kernels.addColumns(columns, pairs, from, to, scratch.histogram(number, pass.slots()));
      }
    }
  }

  private void sumScattered(int node, int firstBlock, int endBlock, long[] pairs, Scratch scratch) {
    List<BlockRange> batch = new ArrayList<>();
    int rows = 0;
    for (int block = firstBlock; block < endBlock; block++) {
      for (int from = partitioner.from(node, block), end = partitioner.to(node, block);
          from < end; ) {
        int to = Math.min(end, from + Scratch.BATCH - rows);
        batch.add(new BlockRange(block, new RowRange(partitioner.order(), from, to, rows)));
        rows += to - from;
        from = to;
        if (rows == Scratch.BATCH) {
          addBatch(batch, rows, pairs, scratch);
          batch.clear();
          rows = 0;
        }
      }
    }
    addBatch(batch, rows, pairs, scratch);
  }

  @Override
  public void copyOut(int node, Scratch scratch, Sink sink) {
    List<Pass> summed = readsColumns(node) ? usedColumnPasses : usedPasses;
    for (int number = 0; number < summed.size(); number++) {
      Pass pass = summed.get(number);
      long[] sums = scratch.histogram(number, pass.slots());
      for (int position = 0; position < pass.columns().length; position++) {
        int column = pass.columns()[position];
        sink.take(
            sums,
            HistogramLayout.offset(pass.starts()[position]),
            HistogramLayout.offset(layout.firstSlots()[column]),
            HistogramLayout.length(layout.bins()[column]));
      }
    }
  }

  private void addBatch(List<BlockRange> batch, int rows, long[] pairs, Scratch scratch) {
    Kernels.Gathered gathered = scratch.rows;
    int slice = 0;
    for (int number = 0; number < usedPasses.size(); number++) {
      Pass pass = usedPasses.get(number);
      if (number == 0 || pass.end() > slice + SLICE) {
        // A slice that reached into the next row would cost another cache line.
        slice = Math.min(pass.offset(), Math.max(0, width - SLICE));
        gather(batch, slice, number == 0 ? pairs : null, gathered);
      }
      long[] sums = scratch.histogram(number, pass.slots());
      int offset = pass.offset() - slice;
      if (pass.narrow()) {
        kernels.addNarrow(
            gathered.slices(), offset, pass.columns().length, gathered.pairs(), rows, sums);
      } else {
        kernels.addWide(gathered.slices(), offset, gathered.pairs(), rows, sums);
      }
    }
  }

  /** Gathers the slice that starts at a row's byte {@code slice}, and the pairs if given. */
  private void gather(
      List<BlockRange> batch, int slice, long @Nullable [] pairs, Kernels.Gathered into) {
    for (BlockRange part : batch) {
      int offset = FIRST_ROW_OFFSET + slice - partitioner.firstRow(part.block) * width;
      if (pairs != null) {
        kernels.gather(pairs, bins[part.block], width, offset, part.range, into);
      } else {
        kernels.gatherSlices(bins[part.block], width, offset, part.range, into.slices());
      }
    }
  }
}
