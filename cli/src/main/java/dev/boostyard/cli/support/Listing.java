package dev.boostyard.cli.support;

import dev.boostyard.api.ApiJson;
import dev.boostyard.node.RoundLine;
import java.io.PrintStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers on standard output: aligned columns for people, or the API's JSON for programs. */
public final class Listing<T> {
  private final List<String> headings = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> columns = new ArrayList<>();

  public Listing<T> column(String heading, Function<T, @Nullable Object> cell) {
    headings.add(heading);
    columns.add(cell);
    return this;
  }

  public void print(List<T> items, boolean asJson) {
    if (asJson) {
      printJson(items);
    } else {
      print(items, System.out);
    }
  }

  public void print(List<T> items, PrintStream out) {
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

  /** One line of UTF-8, whatever the locale. */
  public static void printJson(Object answer) {
    System.out.writeBytes(ApiJson.mapper().writeValueAsBytes(answer));
    System.out.println();
  }

  public static void deleteEach(String kind, List<String> names, Consumer<String> delete) {
    for (String name : names) {
      delete.accept(name);
      Display.standardError().say(kind + " " + name + " is deleted");
    }
  }

  /** A status or role is spelt as in the API. */
  public static String text(@Nullable Object value) {
    String text =
        switch (value) {
          case null -> "";
          case Instant time -> time.truncatedTo(ChronoUnit.SECONDS).toString();
          case Double number -> RoundLine.format(number);
          case Enum<?> word -> ApiJson.mapper().convertValue(word, String.class);
          default -> value.toString();
        };
    return text.isEmpty() ? "-" : Display.printable(text).replaceAll("\\s+", " ");
  }
}
