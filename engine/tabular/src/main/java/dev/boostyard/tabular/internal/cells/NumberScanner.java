package dev.boostyard.tabular.internal.cells;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/** Recognises numbers with either decimal mark, thousands separators and accountants' signs. */
final class NumberScanner {
  private static final String GROUP_MARKS = ",. '\u2019\u00a0\u202f";

  private static final char[] INF = "inf".toCharArray();
  private static final char[] INFINITY = "infinity".toCharArray();

  private final boolean decimalComma;
  private char[] plain = new char[32];
  private double value;

  /** {@code decimalComma} decides the value of 1,234 and of 1.234. */
  NumberScanner(boolean decimalComma) {
    this.decimalComma = decimalComma;
  }

  /** The last number scanned. */
  double value() {
    return value;
  }

  /** Returns one of the kinds of number, or {@code TEXT}. */
  CellKind scan(char[] text, int from, int to) {
    if (to - from < 2 || (Cells.isDigit(text[from]) && Cells.isDigit(text[to - 1]))) {
      return from < to ? scanUnsigned(text, from, to) : CellKind.TEXT;
    }
    char first = text[from];
    char last = text[to - 1];
    if (first == '(' && last == ')') {
      return scanSigned(-1, text, from + 1, to - 1);
    }
    if (isMinus(first) || first == '+') {
      return scanSigned(first == '+' ? 1 : -1, text, from + 1, to);
    }
    if (isMinus(last) || last == '+') {
      CellKind kind = scanSigned(last == '+' ? 1 : -1, text, from, to - 1);
      // 12.50+ is from a ledger, but 65+ is a group of ages.
      boolean isWhole = kind != CellKind.POINT && kind != CellKind.COMMA;
      return last == '+' && isWhole ? CellKind.TEXT : kind;
    }
    return scanUnsigned(text, from, to);
  }

  /** Word processors turn the hyphen into a dash, and statistics offices into the minus sign. */
  private static boolean isMinus(char c) {
    return c == '-' || c == '\u2212' || (c >= '\u2010' && c <= '\u2015') || c == '\uff0d';
  }

  private CellKind scanSigned(int sign, char[] text, int from, int to) {
    int start = Cells.trimStart(text, from, to);
    CellKind kind =
        start < to ? scanUnsigned(text, start, Cells.trimEnd(text, start, to)) : CellKind.TEXT;
    value *= sign;
    return kind;
  }

  private CellKind scanUnsigned(char[] text, int from, int to) {
    if (skipDigits(text, from, to) == to) {
      value = JavaDoubleParser.parseDouble(text, from, to - from);
      return text[from] == '0' && to - from > 1 ? CellKind.ZERO_PADDED : CellKind.PLAIN;
    }
    if (Cells.isWord(text, from, to, INF) || Cells.isWord(text, from, to, INFINITY)) {
      value = Double.POSITIVE_INFINITY;
      return CellKind.PLAIN;
    }
    double withPoint = parse(text, from, to, '.');
    double withComma = parse(text, from, to, ',');
    if (Double.isNaN(withComma)) {
      value = withPoint;
      return Double.isNaN(withPoint) ? CellKind.TEXT : CellKind.POINT;
    }
    if (Double.isNaN(withPoint)) {
      value = withComma;
      return CellKind.COMMA;
    }
    value = decimalComma ? withComma : withPoint;
    if (withPoint == withComma) {
      return CellKind.PLAIN;
    }
    return withPoint < withComma ? CellKind.POINT_OR_GROUPED : CellKind.COMMA_OR_GROUPED;
  }

  /** The value if {@code decimal} is the decimal mark, or NaN if then it is no number. */
  private double parse(char[] text, int from, int to, char decimal) {
    int integerEnd = skipGroups(text, from, to, decimal);
    int end = integerEnd;
    if (end < to && text[end] == decimal) {
      end = skipDigits(text, end + 1, to);
    }
    if (integerEnd == from && end <= from + 1) {
      return Double.NaN;
    }
    if (end + 1 < to && (text[end] == 'e' || text[end] == 'E')) {
      int digits = text[end + 1] == '-' || text[end + 1] == '+' ? end + 2 : end + 1;
      end = digits < to ? skipDigits(text, digits, to) : end;
    }
    if (end != to) {
      return Double.NaN;
    }
    if (plain.length < to - from) {
      plain = new char[to - from];
    }
    int length = 0;
    for (int i = from; i < to; i++) {
      if (i >= integerEnd || Cells.isDigit(text[i])) {
        plain[length++] = text[i] == decimal ? '.' : text[i];
      }
    }
    return JavaDoubleParser.parseDouble(plain, 0, length);
  }

  /** The end of the integer part: 1234, 1,234,567 or, as in India, 12,34,567. */
  private static int skipGroups(char[] text, int from, int to, char decimal) {
    int at = skipDigits(text, from, to);
    if (at == from || at == to || at - from > 3 || text[from] == '0') {
      return at;
    }
    char mark = text[at];
    if (mark == decimal || GROUP_MARKS.indexOf(mark) < 0) {
      return at;
    }
    int end = at;
    while (at < to && text[at] == mark) {
      int next = skipDigits(text, at + 1, to);
      int digits = next - at - 1;
      if (digits == 3) {
        end = next;
      } else if (digits != 2 || mark != ',') {
        break;
      }
      at = next;
    }
    return end;
  }

  private static int skipDigits(char[] text, int from, int to) {
    while (from < to && Cells.isDigit(text[from])) {
      from++;
    }
    return from;
  }
}
