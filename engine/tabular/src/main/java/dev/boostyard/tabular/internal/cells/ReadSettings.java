package dev.boostyard.tabular.internal.cells;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Spelling;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Input.DateOrder;
import dev.boostyard.engine.data.Input.DecimalMark;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The read options, parsed, together with what a model expects of the data. */
public final class ReadSettings {
  /** The options, as query parameters spell them. */
  public static final List<String> NAMES =
      List.of(
          "format",
          "header",
          "missing",
          "default_missing",
          "delimiter",
          "encoding",
          "decimal",
          "date_order",
          "skip_rows",
          "totals",
          "types");

  private static final Map<String, Character> NAMED_DELIMITERS =
      Map.of("comma", ',', "semicolon", ';', "tab", '\t', "\\t", '\t', "pipe", '|', "space", ' ');

  private static final Pattern TYPE_ENTRY =
      Pattern.compile("(?i)(.+?):\\s*(numeric|categorical|date)\\s*(?:,|$)");

  private final Map<String, String> given;

  /** Whether the markers in {@code missing} are written with a decimal comma. */
  private final boolean markersHaveCommas;

  /** What training found, if the data is for a model or is an evaluation set. */
  public final @Nullable Signature expected;

  /** Whether columns without names may be taken for the expected ones, as in prediction. */
  public final boolean matchesByPlace;

  public final @Nullable Format format;
  public final @Nullable Boolean header;
  public final MissingValues missing;
  public final @Nullable Character delimiter;
  public final Charset encoding;
  public final @Nullable Boolean decimalComma;
  public final @Nullable Boolean dayFirst;
  public final @Nullable Integer skipRows;
  public final @Nullable Boolean dropTotals;
  public final Map<String, ColumnType> types = new LinkedHashMap<>();

  /** Those of the numeric types in which 20240131 is a date. */
  public final Set<String> dateColumns = new HashSet<>();

  private ReadSettings(
      Map<String, String> options,
      boolean commasFound,
      @Nullable Signature expected,
      boolean matchesByPlace) {
    this.expected = expected;
    this.matchesByPlace = matchesByPlace;
    given = Collections.unmodifiableMap(new TreeMap<>(options));
    for (String name : given.keySet()) {
      if (!NAMES.contains(name)) {
        throw PARAMETER.error(
            "%s is not a read option%s".formatted(Cells.quote(name), Spelling.hint(name, NAMES)));
      }
    }
    String formatName = choice("format", "csv", "tsv", "libsvm", "parquet");
    boolean tabs = "tsv".equals(formatName);
    format =
        formatName == null
            ? null
            : tabs ? Format.CSV : Format.valueOf(formatName.toUpperCase(Locale.ROOT));
    header = either("header", "true", "false");

    String delimiterText = given.getOrDefault("delimiter", tabs ? "tab" : null);
    delimiter = delimiterText == null ? null : delimiter(delimiterText);
    encoding = encoding(given.getOrDefault("encoding", "UTF-8"));
    decimalComma = either("decimal", "comma", "point");
    markersHaveCommas = requireNonNullElse(decimalComma, commasFound);
    Signature known = requireNonNullElse(expected, Signature.EMPTY);
    Boolean usual = either("default_missing", "true", "false");
    missing =
        new MissingValues(
            Signature.EMPTY
                .withMissing(known.missing(), requireNonNullElse(usual, known.defaultMissing()))
                .withMissing(markers(markersHaveCommas), true));
    dayFirst = either("date_order", "dmy", "mdy");
    String skipText = given.get("skip_rows");
    skipRows = skipText == null ? null : skipRows(skipText);
    dropTotals = either("totals", "drop", "keep");
    readTypes(given.getOrDefault("types", ""));
  }

  public static ReadSettings defaults() {
    return of(Map.of());
  }

  public static ReadSettings of(Map<String, String> options) {
    return new ReadSettings(options, false, null, false);
  }

  /** The options as they were given. */
  public Map<String, String> toMap() {
    return given;
  }

  public Signature addTo(Signature model) {
    var mark = decimalComma == null ? null : decimalComma ? DecimalMark.COMMA : DecimalMark.POINT;
    var order = dayFirst == null ? null : dayFirst ? DateOrder.DMY : DateOrder.MDY;
    Map<String, Input> inputs = new LinkedHashMap<>(model.inputs());
    inputs.replaceAll(
        (_, input) ->
            input.equals(Input.UNKNOWN) ? new Input(ValueKind.UNKNOWN, mark, order, true) : input);
    return model.withInputs(inputs).withMissing(missing.markers, missing.usual);
  }

  public ReadSettings expecting(Signature signature, boolean byPlace) {
    return new ReadSettings(given, markersHaveCommas, signature, byPlace);
  }

  private List<String> markers(boolean commas) {
    return MissingValues.parse(given.getOrDefault("missing", ""), commas);
  }

  /** Whether decimal commas in the data would make other markers of the option's text. */
  public boolean markersAreInDoubt() {
    return decimalComma == null && !markersHaveCommas && !markers(true).equals(markers(false));
  }

  public ReadSettings withCommasInMarkers() {
    return new ReadSettings(given, true, expected, matchesByPlace);
  }

  /**
   * Whether Parquet's durations are taken as the counts that it stores. A model with no record of
   * its inputs' kinds was trained on those.
   */
  public boolean countsDurations() {
    if (expected == null) {
      return false;
    }
    Set<ValueKind> kinds =
        expected.inputs().values().stream().map(Input::kind).collect(Collectors.toSet());
    return !kinds.equals(Set.of(ValueKind.CATEGORY))
        && Set.of(ValueKind.UNKNOWN, ValueKind.CATEGORY).containsAll(kinds);
  }

  public void write(DataOutputStream out) throws IOException {
    if (expected != null) {
      throw new IllegalStateException("an index that was made for one model is not stored");
    }
    Codec.writeMap(given, Codec::writeText, out);
    out.writeBoolean(markersHaveCommas);
  }

  public static ReadSettings read(DataInputStream in) throws IOException {
    return new ReadSettings(Codec.readMap(in, Codec::readText), in.readBoolean(), null, false);
  }

  private @Nullable String choice(String name, String... choices) {
    String value = given.get(name);
    if (value == null) {
      return null;
    }
    return Stream.of(choices)
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> invalid(name, value, "one of " + String.join(", ", choices)));
  }

  private @Nullable Boolean either(String name, String yes, String no) {
    String value = choice(name, yes, no);
    return value == null ? null : value.equals(yes);
  }

  private static char delimiter(String text) {
    Character named = NAMED_DELIMITERS.get(text.toLowerCase(Locale.ROOT));
    if (named != null) {
      return named;
    }
    if (!text.matches("[\\p{ASCII}&&[^\\p{Alnum}\"\r\n]]")) {
      throw invalid("delimiter", text, "comma, semicolon, tab, pipe, space or one ASCII symbol");
    }
    return text.charAt(0);
  }

  private static Charset encoding(String name) {
    try {
      // Python's spellings, which users copy from their read_csv call.
      return Charset.forName(
          name.toLowerCase(Locale.ROOT).replace("utf-8-sig", "utf-8").replace("latin-1", "latin1"));
    } catch (IllegalArgumentException _) {
      throw invalid("encoding", name, "a name such as utf-8, utf-16 or windows-1252");
    }
  }

  private static int skipRows(String text) {
    if (!text.matches("\\d{1,5}")) {
      throw invalid("skip_rows", text, "a number of lines from 0 to 99999");
    }
    return Integer.parseInt(text);
  }

  private void readTypes(String text) {
    // The name is whatever precedes the type, so it may hold commas and colons.
    Matcher entry = TYPE_ENTRY.matcher(text);
    for (int at = 0; at < text.length(); at = entry.end()) {
      if (!entry.region(at, text.length()).lookingAt()) {
        throw invalid("types", text, "a list such as zip:categorical,age:numeric,day:date");
      }
      String column = Cells.clean(entry.group(1));
      types.put(column, entry.group(2).equalsIgnoreCase("categorical") ? CATEGORICAL : NUMERIC);
      if (entry.group(2).equalsIgnoreCase("date")) {
        dateColumns.add(column);
      }
    }
  }

  private static InvalidInputException invalid(String name, String value, String valid) {
    return PARAMETER.errorIn(
        name, "%s is %s; choose %s".formatted(name, Cells.quote(value), valid));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReadSettings options && given.equals(options.given);
  }

  @Override
  public int hashCode() {
    return given.hashCode();
  }

  @Override
  public String toString() {
    return given.toString();
  }
}
