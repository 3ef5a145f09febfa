package dev.boostyard.tabular;

import java.util.regex.Pattern;

/**
 * Keeps a cell of CSV from being run as a formula, by the apostrophe that spreadsheets use for it.
 */
public final class SpreadsheetText {
  /** What a spreadsheet would evaluate. A plain signed number is safe, and must stay a number. */
  private static final Pattern FORMULA =
      Pattern.compile("(?![-+](\\d+([.,]\\d*)?|\\.\\d+)([eE][-+]?\\d+)?\\z)(\\s*[-+=@]|[\\t\\r])");

  private SpreadsheetText() {}

  public static String of(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
