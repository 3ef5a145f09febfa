package dev.boostyard.cli;

import dev.boostyard.api.ApiJson;
import java.io.PrintStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers on standard output: aligned columns for people, or the API's JSON for programs. */
final class Listing<T> {
  static final String JSON_HELP = "Print the API's JSON instead.";

  private final List<String> headings = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> columns = new ArrayList<>();

  Listing<T> column(String heading, Function<T, @Nullable Object> cell) {
    headings.add(heading);
    columns.add(cell);
    return this;
  }

  void print(List<T> items, boolean asJson) {
    if (asJson) {
      printJson(items);
    } else {
      print(items, System.out);
    }
  }

  void print(List<T> items, PrintStream out) {
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    items.forEach(item -> rows.add(columns.stream().map(cell -> text(cell.apply(item))).toList()));
    int[] widths = new int[headings.size()];
    Arrays.setAll(widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0));
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length() + 2);
      }
      out.println(line.toString().stripTrailing());
    }
  }

  static void printJson(Object answer) {
    System.out.println(ApiJson.mapper().writeValueAsString(answer));
  }

  /** A status or role is spelt as in the API. */
  static String text(@Nullable Object value) {
    String text =
        switch (value) {
          case null -> "";
          case Instant time -> time.truncatedTo(ChronoUnit.SECONDS).toString();
          case Enum<?> word -> ApiJson.mapper().convertValue(word, String.class);
          default -> value.toString();
        };
    return text.isEmpty() ? "-" : Display.printable(text).replaceAll("\\s+", " ");
  }
}
