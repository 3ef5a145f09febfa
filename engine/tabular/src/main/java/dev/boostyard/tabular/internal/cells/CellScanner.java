package dev.boostyard.tabular.internal.cells;

import dev.boostyard.engine.data.ValueKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a cell's kind and, until the next cell, its value. Not for several threads. */
public final class CellScanner {
  private static final char[][] TRUE = {"true".toCharArray()};
  private static final char[][] FALSE = {"false".toCharArray()};

  /** These are categories, but where booleans are expected. */
  private static final char[][] ANY_TRUE = {TRUE[0], {'t'}, "yes".toCharArray()};

  private static final char[][] ANY_FALSE = {FALSE[0], {'f'}, "no".toCharArray()};

  private static final String CURRENCY =
      "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD|KRW|RUB"
          + "|AED|[kK]r\\.?|Rs\\.?|Fr\\.|z\u0142|K\u010d";
  private static final String SIGNS = "[-+()\\u2010-\\u2015\\u2212\\h]*+";

  /** A number with a currency, a percent sign or a ledger's CR or DR, and signs on any side. */
  private static final Pattern AMOUNT =
      Pattern.compile(
          SIGNS
              + "(?<before>[A-Z]{0,2}\\p{Sc}|%|'(?=[-+])|(?:"
              + CURRENCY
              + ")\\h)?"
              + SIGNS
              + "(?<number>[\\d.,](?:.*\\d)?)\\.?"
              + SIGNS
              + "(?<after>\\p{Sc}|%|[CD][Rr]|"
              + CURRENCY
              + ")?"
              + SIGNS);

  private static final int LONGEST_AMOUNT = 48;

  private final MissingValues missing;
  private final Notation notation;
  private final NumberScanner numbers;
  private final DateScanner dates;
  private double value;

  public CellScanner(ReadSettings options, Notation notation) {
    this.notation = notation;
    missing = options.missing;
    numbers = new NumberScanner(notation.decimalComma());
    dates = new DateScanner(notation.dayFirst(), notation.orderIsGiven());
  }

  /** NaN for missing cells and text. */
  public double value() {
    return value;
  }

  public CellKind scan(String cell) {
    char[] text = Cells.clean(cell).toCharArray();
    return scan(text, 0, text.length);
  }

  /** Scans trimmed text. */
  public CellKind scan(char[] text, int from, int to) {
    value = Double.NaN;
    if (from == to) {
      return CellKind.EMPTY;
    }
    CellKind kind = numbers.scan(text, from, to);
    if (kind == CellKind.TEXT) {
      return scanWord(text, from, to);
    }
    if (missing.includes(numbers.value())) {
      return CellKind.MISSING_WORD;
    }
    return notation.compactDates() && dates.scanCompact(numbers.value())
        ? asDate(CellKind.DATE)
        : as(kind, numbers.value());
  }

  private CellKind scanWord(char[] text, int from, int to) {
    ValueKind expected = notation.expected();
    // NA may be a category of another column, but it is no number.
    boolean holdsValues = expected != ValueKind.UNKNOWN && expected != ValueKind.CATEGORY;
    if (missing.includes(text, from, to)
        || (holdsValues && MissingValues.isUsual(text, from, to))) {
      return CellKind.MISSING_WORD;
    }
    if (Cells.isAnyWord(expected == ValueKind.BOOLEAN ? ANY_TRUE : TRUE, text, from, to)) {
      return as(CellKind.BOOLEAN, 1);
    }
    if (Cells.isAnyWord(expected == ValueKind.BOOLEAN ? ANY_FALSE : FALSE, text, from, to)) {
      return as(CellKind.BOOLEAN, 0);
    }
    if (!hasDigit(text, from, to)) { // Then no pattern of a date or an amount can match.
      return kindOfWords(text, from, to);
    }
    if (isCode(text, from, to)) {
      return CellKind.TEXT;
    }
    CellKind kind = dates.scan(text, from, to);
    if (kind != CellKind.TEXT) {
      return asDate(kind);
    }
    boolean hasUnit =
        to - from <= LONGEST_AMOUNT && isAmount(AMOUNT.matcher(new String(text, from, to - from)));
    return hasUnit ? CellKind.WITH_UNIT : CellKind.TEXT;
  }

  private static boolean hasDigit(char[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (Cells.isDigit(text[i])) {
        return true;
      }
    }
    return false;
  }

  /**
   * Such as SKU-1234, which no pattern matches either. Where each row has its own, trying them all
   * would be most of the reading. A duration may begin with P.
   */
  private static boolean isCode(char[] text, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (!Character.isLetterOrDigit(text[i]) && text[i] != '-' && text[i] != '_') {
        return false;
      }
    }
    return Character.isLetter(text[from]) && text[from] != 'P';
  }

  private CellKind asDate(CellKind kind) {
    boolean isMarker = kind.family == CellKind.Family.DATE && missing.includesDate(dates.value());
    return isMarker ? CellKind.MISSING_WORD : as(kind, dates.value());
  }

  private CellKind as(CellKind kind, double number) {
    value = number;
    return kind;
  }

  private static CellKind kindOfWords(char[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (Character.isLetterOrDigit(text[i])) {
        return CellKind.TEXT;
      }
    }
    return CellKind.PLACEHOLDER;
  }

  private boolean isAmount(Matcher cell) {
    if (!cell.matches() || (cell.group("before") == null && cell.group("after") == null)) {
      return false;
    }
    char[] number = cell.group("number").toCharArray();
    return numbers.scan(number, 0, number.length) != CellKind.TEXT;
  }
}
