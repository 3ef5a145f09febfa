package dev.boostyard.tabular.internal.cells;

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
public record Notation(
    boolean decimalComma,
    boolean dayFirst,
    boolean orderIsGiven,
    boolean compactDates,
    ValueKind expected) {
  /** Before anything is known of a column. */
  public static Notation assumed(ReadSettings options) {
    return new Notation(
        Objects.equals(options.decimalComma, true),
        Objects.equals(options.dayFirst, true),
        options.dayFirst != null,
        false,
        ValueKind.UNKNOWN);
  }
}
