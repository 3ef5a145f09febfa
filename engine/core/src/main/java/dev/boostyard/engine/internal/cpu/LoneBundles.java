package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each column a bundle of its own, for the {@link Bundler} to start from.
 *
 * <p>A column of 256 bins with missing values is common, and has one code too many for a byte. It
 * gets two bundles: a byte for all but its last bin, and a flag for that one. Few rows have such a
 * flag set, so a dozen or more of them end up sharing a byte.
 */
final class LoneBundles {
  private static final int LAST_BIN = NARROW_SLOTS - 1;

  private LoneBundles() {}

  /** The flags for last bins follow all the others, which keeps them out of a one-hot feature. */
  static List<Bundle> of(BinLayout layout, BinnedRows.Dense rows, ThreadPool threads) {
    var bundles = new Bundle[layout.columns()];
    var lastBins = new @Nullable Bundle[layout.columns()];
    threads.forEach(
        layout.columns(),
        (column, _) -> {
          var whole = ColumnPart.whole(column, layout);
          char[] wide = rows.wide()[column];
          if (whole.bins() != NARROW_SLOTS || whole.codes() == NARROW_SLOTS) {
            bundles[column] = Bundle.of(whole, rows.narrow()[column], wide);
            return;
          }
          byte[] codes = new byte[wide.length];
          byte[] flags = new byte[wide.length];
          for (int from = 0, to; from < wide.length; from = to) {
            to = from + Math.min(ExecutionContext.ROWS_PER_TASK, wide.length - from);
            split(wide, from, to, codes, flags);
          }
          bundles[column] = Bundle.of(whole.withoutLastBin(), codes, new char[0]);
          lastBins[column] = Bundle.of(whole.lastBin(), flags, new char[0]);
        });
    return Stream.concat(Arrays.stream(bundles), Arrays.stream(lastBins).filter(Objects::nonNull))
        .toList();
  }

  private static void split(char[] bins, int from, int to, byte[] codes, byte[] flags) {
    for (int row = from; row < to; row++) {
      int bin = bins[row];
      codes[row] = (byte) (bin - (bin >>> Byte.SIZE));
      flags[row] = (byte) (((bin ^ LAST_BIN) - 1) >>> 31);
    }
  }
}
