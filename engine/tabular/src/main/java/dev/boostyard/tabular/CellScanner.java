package dev.boostyard.tabular;

/** Tells a cell's kind and, until the next cell, its value. Not for several threads. */
final class CellScanner {
  private static final char[] TRUE = "true".toCharArray();
  private static final char[] FALSE = "false".toCharArray();

  private final MissingValues missing;
  private final NumberScanner numbers;
  private final DateScanner dates;
  private double value;

  CellScanner(ReadOptions options, Reading reading) {
    missing = options.missing;
    numbers = new NumberScanner(reading.decimalComma());
    dates = new DateScanner(reading.dayFirst(), options.dayFirst != null);
  }

  /** NaN for missing cells and text. */
  double value() {
    return value;
  }

  CellKind scan(String cell) {
    char[] text = Cells.clean(cell).toCharArray();
    return scan(text, 0, text.length);
  }

  /** Scans trimmed text. */
  CellKind scan(char[] text, int from, int to) {
    value = Double.NaN;
    if (from == to) {
      return CellKind.EMPTY;
    }
    CellKind kind = numbers.scan(text, from, to);
    if (kind != CellKind.TEXT) {
      return missing.includes(numbers.value()) ? CellKind.MISSING_WORD : as(kind, numbers.value());
    }
    if (missing.includes(text, from, to)) {
      return CellKind.MISSING_WORD;
    }
    if (Cells.isWord(text, from, to, TRUE)) {
      return as(CellKind.BOOLEAN, 1);
    }
    if (Cells.isWord(text, from, to, FALSE)) {
      return as(CellKind.BOOLEAN, 0);
    }
    kind = dates.scan(text, from, to);
    return kind != CellKind.TEXT ? as(kind, dates.value()) : kindOfText(text, from, to);
  }

  private CellKind as(CellKind kind, double number) {
    value = number;
    return kind;
  }

  private CellKind kindOfText(char[] text, int from, int to) {
    int start = text[from] == '-' && to - from > 1 ? from + 1 : from;
    if ((isUnit(text[start]) && isNumber(text, start + 1, to))
        || (isUnit(text[to - 1]) && isNumber(text, from, to - 1))) {
      return CellKind.WITH_UNIT;
    }
    for (int i = from; i < to; i++) {
      if (Character.isLetterOrDigit(text[i])) {
        return CellKind.TEXT;
      }
    }
    return CellKind.PLACEHOLDER;
  }

  private static boolean isUnit(char c) {
    return c == '%' || Character.getType(c) == Character.CURRENCY_SYMBOL;
  }

  private boolean isNumber(char[] text, int from, int to) {
    int start = Cells.trimStart(text, from, to);
    return numbers.scan(text, start, Cells.trimEnd(text, start, to)) != CellKind.TEXT;
  }
}
