package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dense bins, row by row, packed into 64-bit words of eight narrow or four wide columns. A row of a
 * panel is at most one cache line long.
 *
 * <p>A node's rows are scattered, so a batch of them is first gathered into small buffers. Each
 * <i>pass</i> then adds the batch to four columns, whose histograms fit the level-1 cache together.
 */
final class DensePanel implements Panel {
  private static final int MOST_WORDS = 8;

  /**
   * Up to four columns in one word, from bit {@code shift}; {@code starts} as the kernels take it.
   */
  private record Pass(int word, int shift, boolean narrow, int[] columns, int[] starts) {}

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
    this.lists = lists;
    this.kernels = kernels;
    firstSlot = layout.firstSlots()[firstColumn];
    endSlot = layout.firstSlots()[endColumn];
    int narrowWords = addPasses(layout, firstColumn, endColumn, true, 0);
    width = addPasses(layout, firstColumn, endColumn, false, narrowWords);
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

  /** Gives the narrow or the wide columns their words, and returns the number of the next word. */
  private int addPasses(
      BinLayout layout, int firstColumn, int endColumn, boolean narrow, int firstWord) {
    int[] columns =
        IntStream.range(firstColumn, endColumn)
            .filter(column -> BinnedRows.Dense.isNarrow(layout, column) == narrow)
            .toArray();
    int perWord = narrow ? 8 : 4;
    for (int from = 0; from < columns.length; from += 4) {
      int[] four = Arrays.copyOfRange(columns, from, Math.min(columns.length, from + 4));
      int[] starts = new int[4];
      Arrays.setAll(
          starts,
          i -> 2 * ((i < four.length ? layout.firstSlots()[four[i]] : endSlot + i) - firstSlot));
      passes.add(
          new Pass(firstWord + from / perWord, from % perWord * Byte.SIZE, narrow, four, starts));
    }
    return firstWord + Math.ceilDiv(columns.length, perWord);
  }

  private void packLane(BinnedRows.Dense rows, int lane) {
    int firstRow = lists.firstRow(lane);
    int size = lists.firstRow(lane + 1) - firstRow;
    long[] packed = new long[size * width];
    for (int from = 0; from < size; from += Scratch.BATCH) {
      int to = Math.min(size, from + Scratch.BATCH);
      for (Pass pass : passes) {
        for (int i = 0; i < pass.columns.length; i++) {
          int shift = pass.shift + i * (pass.narrow ? Byte.SIZE : Character.SIZE);
          for (int row = from; row < to; row++) {
            packed[row * width + pass.word] |=
                (long) rows.bin(firstRow + row, pass.columns[i]) << shift;
          }
        }
      }
    }
    words[lane] = packed;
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
    return 4 * usedPasses.size();
  }

  @Override
  public void use(boolean[] columns) {
    usedPasses =
        passes.stream()
            .filter(pass -> Arrays.stream(pass.columns).anyMatch(c -> columns[c]))
            .toList();
  }

  @Override
  public void add(int node, int firstLane, int endLane, long[] pairs, Scratch scratch) {
    for (int lane = firstLane; lane < endLane; lane++) {
      int end = lists.to(node, lane);
      for (int from = lists.from(node, lane); from < end; from += Scratch.BATCH) {
        addBatch(lane, from, Math.min(Scratch.BATCH, end - from), pairs, scratch);
      }
    }
  }

  private void addBatch(int lane, int from, int rows, long[] pairs, Scratch scratch) {
    gatherPairs(pairs, lists.order(), from, rows, scratch.pairs);
    int gathered = -1;
    for (Pass pass : usedPasses) {
      if (pass.word != gathered) {
        gathered = pass.word;
        gatherWords(
            words[lane],
            gathered - lists.firstRow(lane) * width,
            width,
            lists.order(),
            from,
            rows,
            scratch.words);
      }
      if (pass.narrow) {
        kernels.addNarrow(
            scratch.words, pass.shift, scratch.pairs, rows, scratch.histogram, pass.starts);
      } else {
        kernels.addWide(scratch.words, scratch.pairs, rows, scratch.histogram, pass.starts);
      }
    }
  }

  // Loops this small keep many cache misses in flight at once.

  private static void gatherPairs(long[] pairs, int[] order, int from, int rows, long[] into) {
    for (int i = 0; i < rows; i++) {
      int row = order[from + i];
      into[2 * i] = pairs[2 * row];
      into[2 * i + 1] = pairs[2 * row + 1];
    }
  }

  private static void gatherWords(
      long[] words, int offset, int width, int[] order, int from, int rows, long[] into) {
    for (int i = 0; i < rows; i++) {
      into[i] = words[order[from + i] * width + offset];
    }
  }
}
