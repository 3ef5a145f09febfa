package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a user should know about how their data was read. */
final class Notes {
  private static final int MOST = 100;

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

  private static final Pattern AMOUNT =
      Pattern.compile("[-+]?\\d[\\d.,]*+\\h?([\\p{L}°²³/]{1,12})");
  private static final Pattern UNIMPORTANT = Pattern.compile("\\s|\\.\\z");

  private Notes() {}

  static List<String> of(Layout layout, Tally tally, List<Reading> readings) {
    List<String> notes = new ArrayList<>(layout.notes());
    if (tally.blankRows > 0) {
      notes.add("rows with nothing but delimiters were skipped: " + tally.blankRows);
    }
    if (tally.totalsRows > 0 && Objects.equals(layout.options().dropTotals, true)) {
      notes.add("rows of totals were skipped: " + tally.totalsRows);
    }
    for (int column = 0; column < readings.size(); column++) {
      SourceColumn source = layout.columns().get(column);
      Evidence cells = tally.columns.get(column);
      Reading reading = readings.get(column);
      if (source.refusal() != null) {
        notes.add(source.refusal());
      } else if (cells.present() == 0) {
        notes.add("column %s has no values".formatted(Cells.quote(source.name())));
      } else if (reading.type() == NUMERIC) {
        onNumbers(layout, source.name(), cells, reading).ifPresent(notes::add);
      } else {
        onCategories(layout, source, cells, reading).ifPresent(notes::add);
      }
    }
    if (notes.size() > MOST) {
      int left = notes.size() - MOST;
      notes.subList(MOST, notes.size()).clear();
      notes.add("and %d more notes".formatted(left));
    }
    return List.copyOf(notes);
  }

  private static Optional<String> onNumbers(
      Layout layout, String name, Evidence cells, Reading reading) {
    if (reading.problem() != null) {
      return Optional.of(reading.problem());
    }
    if (TypeInference.family(cells) == CellKind.Family.DATE) {
      return Optional.of(
          "column %s holds dates or times, read as days since 1970-01-01 UTC"
              .formatted(Cells.quote(name)));
    }
    if (cells.min >= FIRST_SERIAL
        && cells.min <= cells.max
        && cells.max <= LAST_SERIAL
        && DATE_NAME.matcher(name).matches()) {
      return Optional.of(
          "column %s looks like a spreadsheet's numbers for dates; they are read as they stand, 25569 more than written dates, so save all files for one model alike"
              .formatted(Cells.quote(name)));
    }
    boolean whole =
        cells.count(CellKind.PLAIN) + cells.count(CellKind.ZERO_PADDED) == cells.present();
    if (!whole || layout.format() == Format.LIBSVM) {
      return Optional.empty();
    }
    if (cells.has(CellKind.ZERO_PADDED)) {
      return Optional.of(
          layout.describe(name, cells.example(CellKind.ZERO_PADDED))
              + " starts with a zero but is read as a number; if it is a code, make the column"
              + " categorical");
    }
    boolean countsUp = cells.present() >= ROWS_TO_SUSPECT_ID && cells.steps == cells.present() - 1;
    return countsUp || ID_NAME.matcher(name).matches() ? Optional.of(id(name)) : Optional.empty();
  }

  private static Optional<String> onCategories(
      Layout layout, SourceColumn column, Evidence cells, Reading reading) {
    String name = column.name();
    if (areMeasurements(cells.categories.keySet())) {
      return Optional.of(
          "column %s is read as categories, though it holds amounts such as %s; to use them as numbers, save them without the unit"
              .formatted(
                  Cells.quote(name), Cells.quote(cells.categories.keySet().iterator().next())));
    }
    boolean inferred = !layout.options().types.containsKey(name);
    boolean isMostlyValues = 2 * cells.count(TypeInference.family(cells)) >= cells.present();
    boolean isCode = cells.has(CellKind.ZERO_PADDED) || ID_NAME.matcher(name).matches();
    if (inferred && isMostlyValues && column.isText() && !isCode) {
      return Optional.of(
          "column %s holds numbers or dates, but is stored as text and so read as categories; to use their values, make it numeric with the option types"
              .formatted(Cells.quote(name)));
    }
    boolean allDifferent =
        cells.categories.size() >= ROWS_TO_SUSPECT_ID
            && cells.categories.values().stream().allMatch(count -> count == 1);
    if (allDifferent || ID_NAME.matcher(name).matches()) {
      return Optional.of(id(name));
    }
    if (inferred && isMostlyValues && !column.isText()) {
      return Optional.of(
          "column %s is read as categories, because %s"
              .formatted(Cells.quote(name), reading.problem()));
    }
    Map<String, String> byLikeness = new HashMap<>();
    for (String category : cells.categories.keySet()) {
      String twin = byLikeness.put(likeness(category), category);
      if (twin != null) {
        return Optional.of(
            "column %s has both %s and %s, which count as two categories"
                .formatted(Cells.quote(name), Cells.quote(twin), Cells.quote(category)));
      }
    }
    if (cells.has(CellKind.MISSING_WORD)) {
      Finding word = cells.example(CellKind.MISSING_WORD);
      if (word.text().matches("(?i)none|na|nat")) {
        return Optional.of(
            layout.describe(name, word)
                + " is read as missing; if it is a category, set default_missing to false");
      }
    }
    return Optional.empty();
  }

  /** Numbers that all have one unit after them, such as 7.5 kg. */
  private static boolean areMeasurements(Set<String> categories) {
    Set<String> units = new HashSet<>();
    for (String category : categories) {
      Matcher amount = AMOUNT.matcher(category);
      if (!amount.matches()) {
        return false;
      }
      units.add(amount.group(1));
    }
    return units.size() == 1 && categories.size() >= AMOUNTS_TO_SUSPECT_NUMBERS;
  }

  /** The same for text that differs only in case, width, spacing or a closing full stop. */
  private static String likeness(String category) {
    String plain = Normalizer.normalize(category, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return UNIMPORTANT.matcher(plain).replaceAll("");
  }

  private static String id(String name) {
    return "column %s looks like an id, which makes a poor feature; consider ignoring it"
        .formatted(Cells.quote(name));
  }
}
