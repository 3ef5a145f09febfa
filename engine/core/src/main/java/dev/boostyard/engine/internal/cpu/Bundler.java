package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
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
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final int mostCodes;

  // The bundle that is being filled.
  private final List<ColumnPart> parts = new ArrayList<>();
  private List<int[]> binsByCode = List.of(new int[0]);
  private final byte[] codes;

  private Bundler(int rows) {
    mostCodes = mostCodes(rows);
    codes = new byte[rows];
  }

  private static int mostCodes(int rows) {
    return Math.min(rows / ROWS_PER_CODE, NARROW_SLOTS);
  }

  /** Every bin of every column is in one of the bundles. */
  static List<Bundle> bundle(BinLayout layout, BinnedRows.Dense rows, ThreadPool threads) {
    List<Bundle> bundles = new ArrayList<>();
    List<Bundle> fewCodes = new ArrayList<>();
    for (Bundle lone : LoneBundles.of(layout, rows, threads)) {
      (2 * lone.codes() <= mostCodes(rows.rows()) ? fewCodes : bundles).add(lone);
    }
    // The sort is stable, and so keeps the one-hot columns of one feature together.
    fewCodes.sort(Comparator.comparingInt(Bundle::codes));
    int tasks = Math.ceilDiv(fewCodes.size(), COLUMNS_PER_TASK);
    List<List<Bundle>> byTask = new ArrayList<>(Collections.nCopies(tasks, List.of()));
    threads.forRanges(
        fewCodes.size(),
        COLUMNS_PER_TASK,
        (from, to, _) -> {
          List<Bundle> filled = new ArrayList<>();
          for (int next = from; next < to; next += filled.getLast().parts().length) {
            filled.add(new Bundler(rows.rows()).fill(fewCodes.subList(next, to)));
          }
          byTask.set(from / COLUMNS_PER_TASK, filled);
        });
    byTask.forEach(bundles::addAll);
    return bundles;
  }

  /** Takes the first candidates, as many as fit and at least one. */
  private Bundle fill(List<Bundle> candidates) {
    for (Bundle lone : candidates) {
      if (!add(lone.parts()[0], lone.narrow())) {
        break;
      }
    }
    if (parts.size() == 1) {
      return candidates.getFirst();
    }
    return new Bundle(
        parts.toArray(new ColumnPart[0]),
        binsByCode.size(),
        codes,
        new char[0],
        new Combinations(binsByCode, parts.stream().mapToInt(ColumnPart::codes).toArray()));
  }

  /**
   * Adds a column, unless that would take too many codes. Rows in its first bin keep their code, so
   * that most of a one-hot column is passed over.
   */
  private boolean add(ColumnPart part, byte[] bins) {
    // By a row's bin and its code so far: first whether any row has both, then their new code.
    byte[] table = new byte[part.codes() << Byte.SIZE];
    Arrays.fill(table, 0, binsByCode.size(), (byte) 1);
    forRanges(bins, table, false);
    List<int[]> extended = new ArrayList<>();
    for (int bin = 0; bin < part.codes(); bin++) {
      for (int code = 0; code < binsByCode.size(); code++) {
        if (table[bin << Byte.SIZE | code] != 0) {
          table[bin << Byte.SIZE | code] = (byte) extended.size();
          extended.add(Arrays.copyOf(binsByCode.get(code), parts.size() + 1));
          extended.getLast()[parts.size()] = bin;
        }
      }
    }
    if (extended.size() > mostCodes) {
      return false;
    }
    forRanges(bins, table, true);
    binsByCode = extended;
    parts.add(part);
    return true;
  }

  /** Short calls let the JIT's code take over sooner. */
  private void forRanges(byte[] bins, byte[] table, boolean recodes) {
    for (int from = 0, to; from < codes.length; from = to) {
      to = from + Math.min(ExecutionContext.ROWS_PER_TASK, codes.length - from);
      visit(bins, from, to, table, recodes);
    }
  }

  /** Marks the rows' places in the table, or gives them the codes that are there. */
  private void visit(byte[] bins, int from, int to, byte[] table, boolean recodes) {
    for (int start = from; start < to; start += Long.BYTES) {
      int end = Math.min(to, start + Long.BYTES);
      if (end - start == Long.BYTES && (long) WORD.get(bins, start) == 0) {
        continue;
      }
      for (int row = start; row < end; row++) {
        int place = (bins[row] & 0xff) << Byte.SIZE | (codes[row] & 0xff);
        if (recodes) {
          codes[row] = table[place];
        } else {
          table[place] = 1;
        }
      }
    }
  }
}
