package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.COLUMN_PLACES;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_PLACES;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PLACES;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.Picks;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Dense bins, row by row: two bytes for each wide column, then one for each narrow one. A row of a
 * panel is about one cache line long at most.
 *
 * <p>A node's rows are scattered, so a batch of them is first gathered into small buffers, one
 * slice at a time. Each {@link Pass} then adds the batch to a few columns.
 */
final class DensePanel implements Panel {
  private static final int MOST_BYTES = 64;

  /** With an array's header this fills a cache line, so that a node's rows start where lines do. */
  private static final int LEAD = 48;

  private static final int ROWS_PACKED_AT_ONCE = 512;

  /** Runs of a column that are long enough to be prefetched, with pairs that stay in cache. */
  private static final int ROOT_BATCH = 8192;

  /** A batch's rows in one lane. */
  private record Piece(int lane, Picks picks) {}

  private final BinLayout layout;
  private final byte[][] narrowColumns;
  private final RowLists lists;
  private final Kernels kernels;
  private final int firstSlot;
  private final int endSlot;
  private final int width;
  private final List<Pass> passes = new ArrayList<>();

  /** The root's passes, which read the columns as they lie; none if any column is wide. */
  private final List<Pass> columnPasses;

  /** By lane: the lane's row {@code r} starts at {@code LEAD + r * width}. */
  private final byte[][] bins;

  private List<Pass> usedPasses = passes;
  private List<Pass> usedColumnPasses;

  private DensePanel(
      BinLayout layout,
      BinnedRows.Dense rows,
      int firstColumn,
      int endColumn,
      RowLists lists,
      Kernels kernels) {
    this.layout = layout;
    this.narrowColumns = rows.narrow();
    this.lists = lists;
    this.kernels = kernels;
    firstSlot = layout.firstSlots()[firstColumn];
    endSlot = layout.firstSlots()[endColumn];
    IntPredicate isNarrow = column -> BinnedRows.Dense.isNarrow(layout, column);
    int[] wide = IntStream.range(firstColumn, endColumn).filter(isNarrow.negate()).toArray();
    int[] narrow = IntStream.range(firstColumn, endColumn).filter(isNarrow).toArray();
    passes.addAll(Pass.overWide(wide, layout));
    passes.addAll(Pass.overNarrow(narrow, NARROW_PLACES, Pass.end(passes)));
    columnPasses = wide.length == 0 ? Pass.overNarrow(narrow, COLUMN_PLACES, 0) : List.of();
    usedColumnPasses = columnPasses;
    // Padding a row that nearly fills a cache line keeps it from lying across two.
    int bytes = Pass.end(passes);
    int unit = bytes > MOST_BYTES * 3 / 4 ? MOST_BYTES : Long.BYTES;
    width = roundUp(bytes, unit);
    bins = new byte[lists.lanes()][];
  }

  /** Cuts the columns into panels and packs their bins. */
  static List<Panel> pack(
      BinLayout layout,
      BinnedRows.Dense rows,
      RowLists lists,
      Kernels kernels,
      ThreadPool threads) {
    List<Panel> panels = new ArrayList<>();
    for (int first = 0, end = 0; first < layout.columns(); first = end) {
      for (int narrow = 0, wide = 0; end < layout.columns(); end++) {
        boolean isNarrow = BinnedRows.Dense.isNarrow(layout, end);
        narrow += isNarrow ? 1 : 0;
        wide += isNarrow ? 0 : 1;
        if (roundUp(narrow, NARROW_PLACES) + Character.BYTES * roundUp(wide, WIDE_PLACES)
            > MOST_BYTES) {
          break;
        }
      }
      var panel = new DensePanel(layout, rows, first, end, lists, kernels);
      threads.forEach(lists.lanes(), (lane, _) -> panel.packLane(rows, lane));
      panels.add(panel);
    }
    return panels;
  }

  private static int roundUp(int count, int unit) {
    return Math.ceilDiv(count, unit) * unit;
  }

  private void packLane(BinnedRows.Dense rows, int lane) {
    int firstRow = lists.firstRow(lane);
    int size = lists.firstRow(lane + 1) - firstRow;
    byte[] packed = new byte[LEAD + size * width + SLICE]; // A slice may reach past its row.
    for (int from = 0; from < size; from += ROWS_PACKED_AT_ONCE) {
      int count = Math.min(ROWS_PACKED_AT_ONCE, size - from);
      for (Pass pass : passes) {
        pack(rows, pass, firstRow + from, count, packed, LEAD + from * width + pass.offset());
      }
    }
    bins[lane] = packed;
  }

  private void pack(BinnedRows.Dense rows, Pass pass, int row, int count, byte[] packed, int at) {
    for (int place = 0; place < pass.starts().length; place++) {
      boolean used = place < pass.columns().length;
      if (!pass.narrow()) {
        char[] column = used ? rows.wide()[pass.columns()[place]] : null;
        spread(column, pass.starts()[place], row, count, packed, at + 2 * place);
      } else if (used) {
        spread(rows.narrow()[pass.columns()[place]], row, count, packed, at + place);
      }
    }
  }

  private void spread(byte[] column, int row, int count, byte[] packed, int at) {
    for (int i = 0; i < count; i++) {
      packed[at + i * width] = column[row + i];
    }
  }

  private void spread(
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
  public void sum(int node, int firstLane, int endLane, long[] pairs, Scratch scratch) {
    deliver(node, scratch, (sums, from, _, length) -> Arrays.fill(sums, from, from + length, 0));
    if (readsColumns(node)) {
      sumRoot(lists.firstRow(firstLane), lists.firstRow(endLane), pairs, scratch);
    } else {
      sumScattered(node, firstLane, endLane, pairs, scratch);
    }
  }

  private boolean readsColumns(int node) {
    return node == 0 && !columnPasses.isEmpty();
  }

  /** The root holds every row, so nothing need be gathered, and memory is read while adding. */
  private void sumRoot(int firstRow, int endRow, long[] pairs, Scratch scratch) {
    byte[][] columns = new byte[COLUMN_PLACES][];
    for (int from = firstRow, to; from < endRow; from = to) {
      to = from + Math.min(ROOT_BATCH, endRow - from);
      for (int number = 0; number < usedColumnPasses.size(); number++) {
        Pass pass = usedColumnPasses.get(number);
        for (int place = 0; place < COLUMN_PLACES; place++) {
          columns[place] = narrowColumns[pass.columns()[place % pass.columns().length]];
        }
        kernels.addColumns(columns, pairs, from, to, scratch.histogram(number, pass.slots()));
      }
    }
  }

  private void sumScattered(int node, int firstLane, int endLane, long[] pairs, Scratch scratch) {
    List<Piece> batch = new ArrayList<>();
    int rows = 0;
    for (int lane = firstLane; lane < endLane; lane++) {
      for (int from = lists.from(node, lane), end = lists.to(node, lane); from < end; ) {
        int to = Math.min(end, from + Scratch.BATCH - rows);
        batch.add(new Piece(lane, new Picks(lists.order(), from, to, rows)));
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
  public void deliver(int node, Scratch scratch, Sink sink) {
    List<Pass> summed = readsColumns(node) ? usedColumnPasses : usedPasses;
    for (int number = 0; number < summed.size(); number++) {
      Pass pass = summed.get(number);
      long[] sums = scratch.histogram(number, pass.slots());
      for (int place = 0; place < pass.columns().length; place++) {
        int column = pass.columns()[place];
        sink.take(
            sums,
            2 * pass.starts()[place],
            2 * layout.firstSlots()[column],
            2 * layout.bins()[column]);
      }
    }
  }

  private void addBatch(List<Piece> batch, int rows, long[] pairs, Scratch scratch) {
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
      int place = pass.offset() - slice;
      if (pass.narrow()) {
        kernels.addNarrow(
            gathered.slices(), place, pass.columns().length, gathered.pairs(), rows, sums);
      } else {
        kernels.addWide(gathered.slices(), place, gathered.pairs(), rows, sums);
      }
    }
  }

  /** Gathers the slice that starts at a row's byte {@code slice}, and the pairs if given. */
  private void gather(
      List<Piece> batch, int slice, long @Nullable [] pairs, Kernels.Gathered into) {
    for (Piece piece : batch) {
      int offset = LEAD + slice - lists.firstRow(piece.lane) * width;
      if (pairs != null) {
        kernels.gather(pairs, bins[piece.lane], width, offset, piece.picks, into);
      } else {
        kernels.gatherSlices(bins[piece.lane], width, offset, piece.picks, into.slices());
      }
    }
  }
}
