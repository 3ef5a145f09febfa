package dev.boostyard.tabular.internal.notes;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;

import dev.boostyard.engine.data.CategorySpellings;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.DateScanner;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.inference.TypeInference;
import dev.boostyard.tabular.internal.layout.ColumnReading;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a careful colleague would say of one column. */
record ColumnNotes(Layout layout, SourceColumn column, ColumnStats cells, ColumnReading reading) {
  /** Fewer rows than this are all different by chance. */
  private static final int ROWS_TO_SUSPECT_ID = 20;

  private static final Pattern ID_NAME = Pattern.compile("(?i:(.*[_ .-])?id)|.*\\p{Lower}I[dD]");

  private static final Pattern DATE_NAME =
      Pattern.compile(
          "(?i:(.*[_ .-])?(date|datum|day|time(stamp)?|datetime)([_ .-].*)?|.*[_ .-](at|on))"
              + "|.*\\p{Lower}(Date|Time|At)");

  /** A spreadsheet's numbers for days in 1954 and 2064. */
  private static final int FIRST_SERIAL = 20_000;

  private static final int LAST_SERIAL = 60_000;

  /** Fewer, such as 36 months and 60 months, are as good as categories. */
  private static final int AMOUNTS_TO_SUSPECT_NUMBERS = 10;

  private static final int MOST_UNITS = 3;

  private static final Pattern AMOUNT =
      Pattern.compile("[-+(<>~]{0,2}\\h?\\d[\\d.,]*+\\h?([\\p{L}°²³/]{1,12}|[+*])?[-)]?");
  private static final Pattern UNIMPORTANT = Pattern.compile("\\s|\\.\\z");

  /** A sentinel fills at least one cell in so many. */
  private static final int SENTINEL_ONE_IN = 100;

  Stream<Note> forTraining() {
    if (column.refusal() != null) {
      return Stream.of(Note.of(column.refusal()));
    }
    if (cells.present() == 0) {
      return Stream.of(Note.of("column %s has no values".formatted(name())));
    }
    if (reading.type() == CATEGORICAL) {
      return amounts()
          .or(this::textOfValues)
          .or(this::uniqueCategories)
          .or(this::strayWords)
          .or(this::twins)
          .or(this::missingWord)
          .stream();
    }
    if (reading.problem() != null) {
      return Stream.of(reading.problem());
    }
    Optional<Note> meaning = unitOfTime().or(this::spreadsheetDates).or(this::code);
    // Whatever befalls an id is beside the point.
    return meaning.equals(Optional.of(id())) && !isCompactDates()
        ? meaning.stream()
        : Stream.of(meaning, sentinel(), mergedValues()).flatMap(Optional::stream);
  }

  /** Whether a model could only learn its values by heart. */
  boolean looksLikeId() {
    return reading.type() == CATEGORICAL
        ? uniqueCategories().isPresent()
        : hasNameOfId() || (code().equals(Optional.of(id())) && !isCompactDates());
  }

  Stream<Note> forPrediction() {
    return reading.type() == CATEGORICAL || reading.problem() != null
        ? Stream.empty()
        : sentinel().or(this::spreadsheetDates).stream();
  }

  private Optional<Note> unitOfTime() {
    String unit =
        switch (reading.input().kind()) {
          case DATE, TIMESTAMP -> "dates, read as days since 1970-01-01 UTC";
          case TIME, DURATION -> "times or durations, read as days";
          default -> null;
        };
    return Optional.ofNullable(unit)
        .map(held -> Note.of("column %s holds %s".formatted(name(), held)));
  }

  private Optional<Note> spreadsheetDates() {
    return when(
        reading.input().kind() == ValueKind.NUMBER
            && cells.values.min >= FIRST_SERIAL
            && cells.values.min <= cells.values.max
            && cells.values.max <= LAST_SERIAL
            && DATE_NAME.matcher(column.name()).matches(),
        "column %s looks like a spreadsheet's numbers for dates; they are read as they stand, 25569"
            + " more than written dates, so save all files for one model alike");
  }

  private Optional<Note> code() {
    boolean whole =
        cells.count(CellKind.PLAIN) + cells.count(CellKind.ZERO_PADDED) == cells.present();
    if (!whole || layout.format() == Format.LIBSVM) {
      return Optional.empty();
    }
    if (cells.has(CellKind.ZERO_PADDED)) {
      return Optional.of(
          Note.of(
                  layout.describe(column.name(), cells.example(CellKind.ZERO_PADDED))
                      + " starts with a zero but is read as a number; if it is a code, make the"
                      + " column categorical")
              .settledBy("types", column.name() + ":categorical"));
    }
    boolean countsUp = cells.present() >= ROWS_TO_SUSPECT_ID && cells.steps == cells.present() - 1;
    return countsUp || hasNameOfId() ? Optional.of(id()) : Optional.empty();
  }

  /** -999 is suspect wherever it is common; -99 and 9999 only as the column's extreme too. */
  private Optional<Note> sentinel() {
    return cells.values.sentinels.entrySet().stream()
        .filter(
            each -> each.getValue() >= Math.max(2, Math.ceilDiv(cells.present(), SENTINEL_ONE_IN)))
        .filter(
            each ->
                each.getKey() <= -999
                    || each.getKey().floatValue() == (float) cells.values.min
                    || each.getKey().floatValue() == (float) cells.values.max)
        .max(Map.Entry.comparingByValue())
        .map(
            each ->
                Note.of(
                        "column %s holds %s in %d of %d rows, read as a number; if it means no value, list it in the option missing"
                            .formatted(
                                name(),
                                Cells.spell(each.getKey()),
                                each.getValue(),
                                cells.present()))
                    .settledBy("missing", Cells.spell(each.getKey())));
  }

  private Optional<Note> mergedValues() {
    double[] pair = cells.values.merged;
    if (pair.length == 0) {
      return Optional.empty();
    }
    boolean isTime = reading.input().kind() == ValueKind.TIMESTAMP;
    DoubleFunction<String> spell = isTime ? DateScanner::spell : Cells::spell;
    String remedy =
        isCompactDates()
            ? "if they are dates, set types to %s:date".formatted(column.name())
            : "if the difference matters, subtract a starting %s first"
                .formatted(isTime ? "time" : "value");
    Note note =
        Note.of(
            "column %s has distinct values that merge as 32-bit floats, such as %s and %s; %s"
                .formatted(name(), spell.apply(pair[0]), spell.apply(pair[1]), remedy));
    return Optional.of(isCompactDates() ? note.settledBy("types", column.name() + ":date") : note);
  }

  private boolean isCompactDates() {
    var dates = new DateScanner(false, false);
    return dates.scanCompact(cells.values.min) && dates.scanCompact(cells.values.max);
  }

  /** Numbers of which some have a unit or a sign after them, such as 7.5 kg or 120+. */
  private Optional<Note> amounts() {
    Map<String, String> examples = new LinkedHashMap<>();
    for (String category : cells.categories.keySet()) {
      Matcher amount = AMOUNT.matcher(category);
      if (!amount.matches()) {
        return Optional.empty();
      }
      Optional.ofNullable(amount.group(1)).ifPresent(unit -> examples.putIfAbsent(unit, category));
    }
    return examples.size() > MOST_UNITS || cells.categories.size() < AMOUNTS_TO_SUSPECT_NUMBERS
        ? Optional.empty()
        : examples.values().stream()
            .findFirst()
            .map(
                example ->
                    "column %s is read as categories, though it holds amounts such as %s; to use them as numbers, save them without the unit"
                        .formatted(name(), Cells.quote(example)))
            .map(Note::of);
  }

  private Optional<Note> textOfValues() {
    boolean isCode = cells.has(CellKind.ZERO_PADDED) || hasNameOfId();
    return when(
            looksNumeric() && column.storage() == SourceColumn.Storage.TEXT && !isCode,
            "column %s holds numbers or dates, but is stored as text and so read as categories; to"
                + " use their values, make it numeric with the option types")
        .map(note -> note.settledBy("types", column.name() + ":numeric"));
  }

  private Optional<Note> uniqueCategories() {
    boolean allDifferent =
        cells.categories.size() >= ROWS_TO_SUSPECT_ID
            && cells.categories.values().stream().allMatch(count -> count == 1);
    return (allDifferent && !looksNumeric()) || hasNameOfId()
        ? Optional.of(id())
        : Optional.empty();
  }

  private Optional<Note> strayWords() {
    return Optional.ofNullable(reading.problem())
        .filter(_ -> looksNumeric() && column.storage() == SourceColumn.Storage.UNTYPED)
        .map(
            problem ->
                problem.withText(
                    "column %s is read as categories, because %s"
                        .formatted(name(), problem.text())));
  }

  /**
   * Whether half its cells are values or amounts, though nobody has said that it is categorical.
   */
  private boolean looksNumeric() {
    long values = cells.count(TypeInference.family(cells)) + cells.count(CellKind.WITH_UNIT);
    return 2 * values >= cells.present()
        && !layout.options().types.containsKey(column.name())
        && reading.notation().expected() == ValueKind.UNKNOWN;
  }

  private Optional<Note> twins() {
    Map<String, String> byLikeness = new HashMap<>();
    for (String category : cells.categories.keySet()) {
      String twin = byLikeness.put(likeness(category), category);
      if (twin != null
          && !CategorySpellings.plain(twin).equals(CategorySpellings.plain(category))) {
        return Optional.of(
            Note.of(
                "column %s has both %s and %s, which count as two categories"
                    .formatted(name(), Cells.quote(twin), Cells.quote(category))));
      }
    }
    return Optional.empty();
  }

  private Optional<Note> missingWord() {
    return cells
        .first(kind -> kind == CellKind.MISSING_WORD)
        .map(cells::example)
        .filter(word -> word.text().matches("(?i)none|na|nat"))
        .map(
            word ->
                layout.describe(column.name(), word)
                    + " is read as missing; if it is a category, set default_missing to false")
        .map(text -> Note.of(text).settledBy("default_missing", "false"));
  }

  /** The same for text that differs only in case, width, spacing or a closing full stop. */
  private static String likeness(String category) {
    String plain = Normalizer.normalize(category, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return UNIMPORTANT.matcher(plain).replaceAll("");
  }

  private boolean hasNameOfId() {
    return ID_NAME.matcher(column.name()).matches();
  }

  private Note id() {
    return Note.of(
        "column %s looks like an id, which makes a poor feature; consider ignoring it"
            .formatted(name()));
  }

  private Optional<Note> when(boolean applies, String template) {
    return applies ? Optional.of(Note.of(template.replace("%s", name()))) : Optional.empty();
  }

  private String name() {
    return Cells.quote(column.name());
  }
}
