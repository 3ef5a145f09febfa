package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Dense columns that a row is added to at once, by one <i>code</i>. A lone column's codes are its
 * bins. Those of several columns stand for combinations of bins: see {@link Combinations}.
 *
 * @param codes how many there are
 * @param narrow each row's code, unsigned; empty if there are over 256
 * @param wide otherwise
 * @param combinations null for a lone column
 */
record Bundle(
    ColumnPart[] parts,
    int codes,
    byte[] narrow,
    char[] wide,
    @Nullable Combinations combinations) {
  static Bundle of(ColumnPart part, byte[] narrow, char[] wide) {
    return new Bundle(new ColumnPart[] {part}, part.codes(), narrow, wide, null);
  }

  static List<Bundle> narrowAmong(List<Bundle> bundles) {
    return bundles.stream().filter(Bundle::isNarrow).toList();
  }

  static List<Bundle> wideAmong(List<Bundle> bundles) {
    return bundles.stream().filter(bundle -> !bundle.isNarrow()).toList();
  }

  boolean isNarrow() {
    return codes <= 256;
  }

  boolean hasAny(boolean[] wanted) {
    for (ColumnPart part : parts) {
      if (wanted[part.column()]) {
        return true;
      }
    }
    return false;
  }

  /** Hands over the columns' sums, given those of the codes from slot {@code first} on. */
  void copyOut(long[] sums, int first, Scratch scratch, ColumnGroup.Sink sink) {
    long[] bySlot = combinations == null ? sums : combinations.sumBySlot(sums, first, scratch);
    int slot = combinations == null ? first : 0;
    for (ColumnPart part : parts) {
      sink.take(
          bySlot,
          HistogramLayout.offset(slot + part.firstCode()),
          HistogramLayout.offset(part.firstSlot()),
          HistogramLayout.length(part.bins()));
      slot += part.codes();
    }
  }
}
