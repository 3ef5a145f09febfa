package dev.boostyard.tabular.internal.cells;

import dev.boostyard.engine.data.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The cells that stand for no value, besides the empty one. */
public final class MissingValues {
  /** Any comma but one between digits, which may be a decimal mark. */
  private static final Pattern SEPARATOR = Pattern.compile("(?<!\\d),|,(?!\\d)");

  private static final Pattern ZERO_FRACTION = Pattern.compile("[^,]+,0+");
  private static final char[][] USUAL = characters(Signature.USUAL_MISSING);

  /** As a {@link Signature} spells them. */
  public final List<String> markers;

  /** Whether the usual spellings count too. */
  public final boolean usual;

  private final char[][] words;
  private final double[] numbers;
  private final double[] dates;

  public MissingValues(Signature signature) {
    markers = signature.missing();
    usual = signature.defaultMissing();
    words = characters(markers);
    // A column of 32-bit floats holds -999.9 as the nearest of those.
    numbers =
        DoubleStream.of(signature.missingNumbers())
            .flatMap(
                number ->
                    DoubleStream.of(
                        number, Float.isFinite((float) number) ? (float) number : number))
            .distinct()
            .toArray();
    var scanner = new DateScanner(false, false);
    dates =
        markers.stream()
            .map(text -> text.toUpperCase(Locale.ROOT).toCharArray())
            .filter(text -> scanner.scan(text, 0, text.length) == CellKind.DATE)
            .mapToDouble(_ -> scanner.value())
            .toArray();
  }

  private static char[][] characters(List<String> words) {
    return words.stream().map(String::toCharArray).toArray(char[][]::new);
  }

  /**
   * The markers in the option {@code missing}. 98,99 is two, unless numbers have a decimal comma.
   * -999,0 is always one: as two, it would turn every real zero into a missing value.
   */
  public static List<String> parse(String listed, boolean decimalComma) {
    var numbers = new NumberScanner(decimalComma);
    List<String> markers = new ArrayList<>();
    for (String entry : SEPARATOR.splitAsStream(listed).map(Cells::clean).toList()) {
      boolean isOne =
          numbers.scan(entry.toCharArray(), 0, entry.length()) != CellKind.TEXT
              && (decimalComma || ZERO_FRACTION.matcher(entry).matches());
      (isOne ? Stream.of(entry) : Stream.of(entry.split(",")))
          .filter(marker -> !marker.isEmpty())
          .forEach(marker -> markers.add(spell(marker, numbers)));
    }
    return markers;
  }

  private static String spell(String marker, NumberScanner numbers) {
    char[] text = marker.toCharArray();
    if (numbers.scan(text, 0, text.length) != CellKind.TEXT) {
      return Cells.spell(numbers.value());
    }
    var dates = new DateScanner(false, false);
    CellKind kind = dates.scan(text, 0, text.length);
    boolean isClear =
        kind == CellKind.DATE || kind == CellKind.DAY_FIRST || kind == CellKind.MONTH_FIRST;
    return isClear ? DateScanner.spell(dates.value()) : marker;
  }

  boolean includes(char[] text, int from, int to) {
    return Cells.isAnyWord(words, text, from, to) || (usual && isUsual(text, from, to));
  }

  static boolean isUsual(char[] text, int from, int to) {
    return Cells.isAnyWord(USUAL, text, from, to);
  }

  public boolean includes(double value) {
    return isAmong(numbers, value);
  }

  /** Where the first of the markers is among these values; {@code to} if none is. */
  public int firstAmong(double[] values, int from, int to) {
    int row = numbers.length == 0 ? to : from;
    while (row < to && !includes(values[row])) {
      row++;
    }
    return row;
  }

  public boolean includesDate(double days) {
    return isAmong(dates, days);
  }

  private static boolean isAmong(double[] markers, double value) {
    for (double marker : markers) {
      if (value == marker) {
        return true;
      }
    }
    return false;
  }

  public boolean isSameAs(MissingValues other) {
    return usual == other.usual && markers.equals(other.markers);
  }
}
