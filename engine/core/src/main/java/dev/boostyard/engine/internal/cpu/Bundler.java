package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Puts flags, small counts and one-hot columns into {@link Bundle}s. No sum depends on the outcome,
 * so each node goes by its own rows.
 */
final class Bundler {
  /** Every tree node pays for each code, so there must be rows enough to gain from it. */
  private static final int ROWS_PER_CODE = 64;

  private static final int COLUMNS_PER_TASK = 256;

  private final BinLayout layout;
  private final BinnedRows.Dense rows;
  private final int mostCodes;

  // The bundle that is being filled.
  private final List<Integer> columns = new ArrayList<>();
  private List<int[]> binsByCode = List.of(new int[0]);
  private final byte[] codes;

  private Bundler(BinLayout layout, BinnedRows.Dense rows) {
    this.layout = layout;
    this.rows = rows;
    mostCodes = mostCodes(rows);
    codes = new byte[rows.rows()];
  }

  private static int mostCodes(BinnedRows rows) {
    return Math.min(rows.rows() / ROWS_PER_CODE, 256);
  }

  /** Every column is in one of the bundles. */
  static List<Bundle> bundle(BinLayout layout, BinnedRows.Dense rows, ThreadPool threads) {
    List<Bundle> bundles = new ArrayList<>();
    List<Integer> fewBins = new ArrayList<>();
    for (int column = 0; column < layout.columns(); column++) {
      if (2 * layout.slotsOf(column) <= mostCodes(rows)) {
        fewBins.add(column);
      } else {
        bundles.add(Bundle.of(column, layout, rows));
      }
    }
    // The sort is stable, and so keeps the one-hot columns of one feature together.
    fewBins.sort(Comparator.comparingInt(layout::slotsOf));
    int tasks = Math.ceilDiv(fewBins.size(), COLUMNS_PER_TASK);
    List<List<Bundle>> byTask = new ArrayList<>(Collections.nCopies(tasks, List.of()));
    threads.forRanges(
        fewBins.size(),
        COLUMNS_PER_TASK,
        (from, to, _) -> {
          List<Bundle> filled = new ArrayList<>();
          for (int next = from; next < to; next += filled.getLast().columns().length) {
            filled.add(new Bundler(layout, rows).fill(fewBins.subList(next, to)));
          }
          byTask.set(from / COLUMNS_PER_TASK, filled);
        });
    byTask.forEach(bundles::addAll);
    return bundles;
  }

  /** Takes the first candidates, as many as fit and at least one. */
  private Bundle fill(List<Integer> candidates) {
    for (int column : candidates) {
      if (!add(column)) {
        break;
      }
    }
    if (columns.size() == 1) {
      return Bundle.of(columns.getFirst(), layout, rows);
    }
    return new Bundle(
        columns.stream().mapToInt(Integer::intValue).toArray(),
        binsByCode.size(),
        codes,
        new char[0],
        new Combinations(binsByCode, columns.stream().mapToInt(layout::slotsOf).toArray()));
  }

  /** Adds a column, unless that would take too many codes. */
  private boolean add(int column) {
    byte[] bins = rows.narrow()[column];
    // By a row's bin and its code so far: first whether any row has both, then their new code.
    byte[] table = new byte[layout.slotsOf(column) << Byte.SIZE];
    forRanges((from, to, _) -> mark(bins, from, to, table));
    List<int[]> extended = new ArrayList<>();
    for (int bin = 0; bin < layout.slotsOf(column); bin++) {
      for (int code = 0; code < binsByCode.size(); code++) {
        if (table[bin << Byte.SIZE | code] != 0) {
          table[bin << Byte.SIZE | code] = (byte) extended.size();
          extended.add(Arrays.copyOf(binsByCode.get(code), columns.size() + 1));
          extended.getLast()[columns.size()] = bin;
        }
      }
    }
    if (extended.size() > mostCodes) {
      return false;
    }
    forRanges((from, to, _) -> recode(bins, from, to, table));
    binsByCode = extended;
    columns.add(column);
    return true;
  }

  /** Short calls let the JIT's code take over sooner. */
  private void forRanges(ThreadPool.RangeTask task) {
    for (int from = 0, to; from < codes.length; from = to) {
      to = from + Math.min(ExecutionContext.ROWS_PER_TASK, codes.length - from);
      task.run(from, to, 0);
    }
  }

  private void mark(byte[] bins, int from, int to, byte[] table) {
    for (int row = from; row < to; row++) {
      table[(bins[row] & 0xff) << Byte.SIZE | (codes[row] & 0xff)] = 1;
    }
  }

  private void recode(byte[] bins, int from, int to, byte[] table) {
    for (int row = from; row < to; row++) {
      codes[row] = table[(bins[row] & 0xff) << Byte.SIZE | (codes[row] & 0xff)];
    }
  }
}
