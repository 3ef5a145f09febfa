package dev.boostyard.tabular;

import java.util.List;
import java.util.stream.Stream;

/** The cells that stand for no value, besides the empty one. */
final class MissingValues {
  /** Those of pandas, R, Excel, Spark and SQL dumps. */
  private static final List<String> USUAL =
      List.of("na", "n/a", "nan", "-nan", "null", "none", "nat", "<na>", "#n/a", "#na", "\\n");

  private final char[][] words;
  private final double[] numbers;

  /**
   * Takes the user's spellings and, if {@code usual}, the usual ones.
   *
   * @param listed separated by commas. One that is a number matches however it is written.
   */
  MissingValues(String listed, boolean usual) {
    List<String> given = Stream.of(listed.split(",")).map(Cells::clean).toList();
    words =
        Stream.concat(given.stream(), usual ? USUAL.stream() : Stream.empty())
            .map(String::toCharArray)
            .toArray(char[][]::new);
    var scanner = new NumberScanner(false);
    numbers =
        given.stream()
            .filter(text -> scanner.scan(text.toCharArray(), 0, text.length()) != CellKind.TEXT)
            .mapToDouble(_ -> scanner.value())
            .toArray();
  }

  boolean includes(char[] text, int from, int to) {
    for (char[] word : words) {
      if (Cells.isWord(text, from, to, word)) {
        return true;
      }
    }
    return false;
  }

  boolean includes(double value) {
    for (double number : numbers) {
      if (value == number) {
        return true;
      }
    }
    return false;
  }
}
