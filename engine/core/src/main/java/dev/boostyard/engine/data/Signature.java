package dev.boostyard.engine.data;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's columns mean, and how they were written. A reader finds it, a model keeps it, and
 * readers then follow the model's, so that new rows are read as the training rows were.
 *
 * @param inputs by column; a model has its features in order, then its base margins
 * @param missing more spellings of a missing value: sorted, in lower case, numbers with a decimal
 *     point and dates as in ISO 8601
 * @param defaultMissing whether {@link #USUAL_MISSING} are missing too, even among categories
 * @param delimiter of the text that showed the decimal marks; null if there was none
 * @param headerless null if the columns had names
 */
public record Signature(
    Map<String, Input> inputs,
    List<String> missing,
    boolean defaultMissing,
    @Nullable Character delimiter,
    @Nullable Headerless headerless) {
  /** How pandas, R, Excel, Spark and SQL dumps spell a missing value. */
  public static final List<String> USUAL_MISSING =
      List.of("na", "n/a", "nan", "-nan", "null", "none", "nat", "<na>", "#n/a", "#na", "\\n");

  /** Says nothing of any column. */
  public static final Signature EMPTY = new Signature(Map.of(), List.of(), true, null, null);

  private static final Pattern NUMBER = Pattern.compile("-?(\\d+(\\.\\d+)?(e-?\\d+)?|inf)");

  /**
   * A file without column names.
   *
   * @param columns how many it had, called f0, f1 and so on
   * @param labels those of them that held the label
   */
  public record Headerless(int columns, List<String> labels) {}

  public Signature {
    inputs = Collections.unmodifiableMap(new LinkedHashMap<>(inputs));
    missing =
        missing.stream().map(text -> text.toLowerCase(Locale.ROOT)).distinct().sorted().toList();
  }

  public Input input(String column) {
    return inputs.getOrDefault(column, Input.UNKNOWN);
  }

  /** The markers in {@link #missing} that are numbers. */
  public double[] missingNumbers() {
    return missing.stream()
        .filter(NUMBER.asMatchPredicate())
        .mapToDouble(text -> Double.parseDouble(text.replace("inf", "Infinity")))
        .toArray();
  }

  /** The signature of just these columns, in this order. */
  public Signature select(List<String> columns) {
    Map<String, Input> selected = new LinkedHashMap<>();
    columns.forEach(column -> selected.put(column, input(column)));
    return withInputs(selected);
  }

  public Signature withInputs(Map<String, Input> replacement) {
    return new Signature(replacement, missing, defaultMissing, delimiter, headerless);
  }

  /** The same, with more markers, and without the usual ones unless {@code usual}. */
  public Signature withMissing(List<String> more, boolean usual) {
    List<String> all = Stream.concat(missing.stream(), more.stream()).toList();
    return new Signature(inputs, all, defaultMissing && usual, delimiter, headerless);
  }

  /**
   * Checks that other rows hold the same kinds of value.
   *
   * @param here what errors call the owner of this signature, such as "the model"
   * @param there the same for the other
   */
  public void checkKinds(String here, Signature other, String there) {
    inputs.forEach(
        (column, input) -> {
          ValueKind mine = input.kind();
          ValueKind theirs = other.input(column).kind();
          if (mine != ValueKind.CATEGORY
              && theirs != ValueKind.CATEGORY
              && !mine.goesWith(theirs)) {
            throw COLUMN.error(
                "column '%s' holds a %s in %s, but a %s in %s"
                    .formatted(column, mine.id(), here, theirs.id(), there));
          }
        });
  }

  /** The signature of the rows of several tables together, after {@link #checkKinds}. */
  public static Signature pool(List<Signature> tables) {
    Map<String, List<Input>> byColumn = new LinkedHashMap<>();
    tables.forEach(
        table ->
            table.inputs.forEach(
                (column, input) ->
                    byColumn.computeIfAbsent(column, _ -> new ArrayList<>()).add(input)));
    Map<String, Input> inputs = new LinkedHashMap<>();
    byColumn.forEach((column, all) -> inputs.put(column, Input.pool(all)));
    return new Signature(
        inputs,
        tables.stream().flatMap(table -> table.missing.stream()).toList(),
        tables.stream().allMatch(Signature::defaultMissing),
        Input.agreed(tables, Signature::delimiter),
        tables.stream()
            .map(Signature::headerless)
            .filter(Objects::nonNull)
            .reduce((_, later) -> later)
            .orElse(null));
  }
}
