package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.Picks;
import dev.boostyard.engine.internal.support.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dense bins, row by row, packed into 64-bit words of eight narrow or four wide columns. A row of a
 * panel is about one cache line long at most.
 *
 * <p>A node's rows are scattered, so a batch of them is first gathered into small buffers, one
 * slice at a time. Each {@link Pass} then adds the batch to four columns.
 */
final class DensePanel implements Panel {
  private static final int MOST_WORDS = 8;

  /** A batch's rows in one lane. */
  private record Piece(int lane, Picks picks) {}

  private final BinLayout layout;
  private final RowLists lists;
  private final Kernels kernels;
  private final int firstSlot;
  private final int endSlot;
  private final int width;
  private final List<Pass> passes = new ArrayList<>();

  /** By lane: word {@code w} of the lane's row {@code r} is at {@code r * width + w}. */
  private final long[][] words;

  private List<Pass> usedPasses = passes;

  private DensePanel(
      BinLayout layout, int firstColumn, int endColumn, RowLists lists, Kernels kernels) {
    this.layout = layout;
    this.lists = lists;
    this.kernels = kernels;
    firstSlot = layout.firstSlots()[firstColumn];
    endSlot = layout.firstSlots()[endColumn];
    for (boolean narrow : new boolean[] {true, false}) {
      int[] columns =
          IntStream.range(firstColumn, endColumn)
              .filter(column -> BinnedRows.Dense.isNarrow(layout, column) == narrow)
              .toArray();
      int nextWord = passes.isEmpty() ? 0 : passes.getLast().word() + 1;
      passes.addAll(Pass.over(columns, narrow, nextWord, layout));
    }
    width = passes.getLast().word() + 1;
    words = new long[lists.lanes()][];
  }

  /** Cuts the columns into panels and packs their bins. */
  static List<Panel> pack(
      BinLayout layout, BinnedRows.Dense rows, RowLists lists, Kernels kernels, Workers threads) {
    List<Panel> panels = new ArrayList<>();
    for (int first = 0, end = 0; first < layout.columns(); first = end) {
      for (int narrow = 0, wide = 0; end < layout.columns(); end++) {
        boolean isNarrow = BinnedRows.Dense.isNarrow(layout, end);
        narrow += isNarrow ? 1 : 0;
        wide += isNarrow ? 0 : 1;
        if (Math.ceilDiv(narrow, 8) + Math.ceilDiv(wide, 4) > MOST_WORDS) {
          break;
        }
      }
      var panel = new DensePanel(layout, first, end, lists, kernels);
      threads.forEach(lists.lanes(), (lane, _) -> panel.packLane(rows, lane));
      panels.add(panel);
    }
    return panels;
  }

  private void packLane(BinnedRows.Dense rows, int lane) {
    int firstRow = lists.firstRow(lane);
    int size = lists.firstRow(lane + 1) - firstRow;
    long[] packed = new long[size * width + 1]; // A slice may reach one word past its row.
    int[] bins = new int[Scratch.BATCH];
    for (int from = 0; from < size; from += Scratch.BATCH) {
      int to = Math.min(size, from + Scratch.BATCH);
      for (Pass pass : passes) {
        for (int place = 0; place < Pass.PLACES; place++) {
          readBins(rows, pass, place, firstRow + from, to - from, bins);
          int shift = (pass.place() + place) * pass.bits() % Long.SIZE;
          insert(bins, to - from, shift, packed, from * width + pass.word());
        }
      }
    }
    words[lane] = packed;
  }

  private static void readBins(
      BinnedRows.Dense rows, Pass pass, int place, int firstRow, int count, int[] bins) {
    int start = pass.narrow() ? 0 : pass.starts()[place];
    if (place >= pass.columns().length) {
      Arrays.fill(bins, start);
    } else if (pass.narrow()) {
      byte[] column = rows.narrow()[pass.columns()[place]];
      for (int i = 0; i < count; i++) {
        bins[i] = column[firstRow + i] & 0xff;
      }
    } else {
      char[] column = rows.wide()[pass.columns()[place]];
      for (int i = 0; i < count; i++) {
        bins[i] = start + column[firstRow + i];
      }
    }
  }

  private void insert(int[] bins, int count, int shift, long[] packed, int firstWord) {
    for (int i = 0; i < count; i++) {
      packed[firstWord + i * width] |= (long) bins[i] << shift;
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
    return Pass.PLACES * usedPasses.size();
  }

  @Override
  public void use(boolean[] columns) {
    usedPasses =
        passes.stream()
            .filter(pass -> Arrays.stream(pass.columns()).anyMatch(c -> columns[c]))
            .toList();
  }

  @Override
  public void sum(int node, int firstLane, int endLane, long[] pairs, Scratch scratch) {
    deliver(scratch, (sums, from, _, length) -> Arrays.fill(sums, from, from + length, 0));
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
  public void deliver(Scratch scratch, Sink sink) {
    for (int number = 0; number < usedPasses.size(); number++) {
      Pass pass = usedPasses.get(number);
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
    for (Piece piece : batch) {
      kernels.gatherPairs(pairs, piece.picks, scratch.pairs);
    }
    int gathered = -1;
    for (int number = 0; number < usedPasses.size(); number++) {
      Pass pass = usedPasses.get(number);
      if (pass.slice() != gathered) {
        gathered = pass.slice();
        gatherSlice(batch, pass, scratch);
      }
      long[] sums = scratch.histogram(number, pass.slots());
      if (pass.narrow()) {
        kernels.addNarrow(scratch.narrow, pass.place(), scratch.pairs, rows, sums);
      } else {
        kernels.addWide(scratch.wide, pass.place(), scratch.pairs, rows, sums);
      }
    }
  }

  private void gatherSlice(List<Piece> batch, Pass pass, Scratch scratch) {
    for (Piece piece : batch) {
      int offset = pass.slice() - lists.firstRow(piece.lane) * width;
      if (pass.narrow()) {
        kernels.gatherNarrow(words[piece.lane], width, offset, piece.picks, scratch.narrow);
      } else {
        kernels.gatherWide(words[piece.lane], width, offset, piece.picks, scratch.wide);
      }
    }
  }
}
