package dev.boostyard.tabular;

import dev.boostyard.engine.data.ValueKind;
import java.util.Objects;

/**
 * How the text of a column's cells becomes values.
 *
 * @param decimalComma whether 1,234 is a fraction and 1.234 is not
 * @param dayFirst whether 01/02/2024 is in February
 * @param orderIsGiven whether an option or a signature says so, as 01/02/24 needs
 * @param compactDates whether 20240102 is a date
 * @param expected what a signature says that the column holds
 */
record Notation(
    boolean decimalComma,
    boolean dayFirst,
    boolean orderIsGiven,
    boolean compactDates,
    ValueKind expected) {
  /** Before anything is known of a column. */
  static Notation assumed(ReadOptions options) {
    return new Notation(
        Objects.equals(options.decimalComma, true),
        Objects.equals(options.dayFirst, true),
        options.dayFirst != null,
        false,
        ValueKind.UNKNOWN);
  }

  /** Whether cells that were scanned by this notation come out the same by the other. */
  boolean agreesWith(Notation other, Evidence cells) {
    boolean hasOpenDates = cells.has(CellKind.DAY_OR_MONTH) || cells.has(CellKind.SHORT_YEAR);
    boolean readsWordsAlike = expected == other.expected || other.expected == ValueKind.CATEGORY;
    return (decimalComma == other.decimalComma || !cells.hasOpenNumbers())
        && ((dayFirst == other.dayFirst && orderIsGiven == other.orderIsGiven) || !hasOpenDates)
        && compactDates == other.compactDates
        && (readsWordsAlike || !cells.has(CellKind.TEXT));
  }
}
