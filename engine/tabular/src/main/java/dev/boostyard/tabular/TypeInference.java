package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how each column is read.
 *
 * <p>A column that is numeric but for a few cells stays numeric, with a problem. That refuses the
 * jobs that would use its numbers, and no others.
 */
final class TypeInference {
  /** Up to one cell in this many can be a stray word in a column of numbers. */
  private static final int STRAY_ONE_IN = 10;

  private static final String OR_CATEGORICAL = "or make the column categorical, or ignore it";

  private final Layout layout;
  private final ReadOptions options;
  private final Tally tally;
  private final List<ColumnType> types;
  private final boolean fileHasPoints;
  private final boolean fileHasCommas;

  private TypeInference(Layout layout, Tally tally) {
    this.layout = layout;
    this.options = layout.options();
    this.tally = tally;
    types = IntStream.range(0, tally.columns.size()).mapToObj(this::type).toList();
    fileHasPoints = anyNumericColumnHas(CellKind.POINT);
    fileHasCommas = anyNumericColumnHas(CellKind.COMMA);
  }

  static List<Reading> readings(Layout layout, Tally tally) {
    var inference = new TypeInference(layout, tally);
    return IntStream.range(0, tally.columns.size()).mapToObj(inference::reading).toList();
  }

  /** The most frequent of the families that stand for numbers. */
  static CellKind.Family family(Evidence cells) {
    return Stream.of(CellKind.Family.NUMBER, CellKind.Family.BOOLEAN, CellKind.Family.DATE)
        .max(Comparator.comparingLong(cells::count))
        .orElseThrow();
  }

  private ColumnType type(int column) {
    SourceColumn declared = layout.columns().get(column);
    ColumnType given = options.types.get(declared.name());
    if (given != null) {
      return given;
    }
    Evidence cells = tally.columns.get(column);
    long values = cells.count(family(cells)) + cells.count(CellKind.WITH_UNIT);
    long words = cells.present() - values - cells.count(CellKind.PLACEHOLDER);
    boolean fewWords = words < values && words <= Math.max(1, cells.present() / STRAY_ONE_IN);
    return !declared.isText() && (cells.present() == 0 || fewWords) ? NUMERIC : CATEGORICAL;
  }

  private boolean anyNumericColumnHas(CellKind kind) {
    return IntStream.range(0, types.size())
        .anyMatch(column -> types.get(column) == NUMERIC && tally.columns.get(column).has(kind));
  }

  private Reading reading(int column) {
    Evidence cells = tally.columns.get(column);
    Boolean decimalComma = decimalComma(cells);
    Boolean dayFirst = dayFirst(cells);
    String name = layout.columns().get(column).name();
    String problem =
        misfit(name, cells)
            .or(() -> decimalProblem(name, cells, decimalComma))
            .or(() -> dateProblem(name, cells, dayFirst))
            .orElse(null);
    return new Reading(
        types.get(column),
        Objects.equals(decimalComma, true),
        Objects.equals(dayFirst, true),
        problem);
  }

  /** Goes by the option, then the column, then the other columns; null if none of them tells. */
  private @Nullable Boolean decimalComma(Evidence cells) {
    if (options.decimalComma != null) {
      return options.decimalComma;
    }
    Optional<CellKind> own = cells.first(kind -> kind == CellKind.POINT || kind == CellKind.COMMA);
    if (own.isPresent()) {
      return own.get() == CellKind.COMMA;
    }
    // Programs that separate fields with commas write decimal points, unless they are told not to.
    if (layout.delimiter() == ',') {
      return fileHasCommas ? null : false;
    }
    if (fileHasPoints != fileHasCommas) {
      return fileHasCommas;
    }
    boolean doubtful =
        fileHasCommas || layout.delimiter() == ';' || cells.has(CellKind.COMMA_OR_GROUPED);
    return doubtful ? null : false;
  }

  private @Nullable Boolean dayFirst(Evidence cells) {
    if (options.dayFirst != null) {
      return options.dayFirst;
    }
    return cells
        .first(kind -> kind == CellKind.DAY_FIRST || kind == CellKind.MONTH_FIRST)
        .map(kind -> kind == CellKind.DAY_FIRST)
        .orElse(null);
  }

  private Optional<String> misfit(String name, Evidence cells) {
    CellKind.Family family = family(cells);
    long misfits = cells.present() - cells.count(family);
    String expected =
        switch (family) {
          case BOOLEAN -> "true or false";
          case DATE -> "a date";
          default -> "a number";
        };
    return cells
        .first(kind -> kind.family != family && kind.family != CellKind.Family.NONE)
        .map(
            kind ->
                "%s is not %s (%d of %d cells are not); %s, %s"
                    .formatted(
                        cell(name, cells, kind),
                        expected,
                        misfits,
                        cells.present(),
                        kind == CellKind.WITH_UNIT
                            ? "save it without the currency or percent sign"
                            : "correct it, or list it in the option missing if it means no value",
                        OR_CATEGORICAL));
  }

  private Optional<String> decimalProblem(String name, Evidence cells, @Nullable Boolean comma) {
    if (comma == null) {
      return cells
          .first(kind -> kind == CellKind.POINT_OR_GROUPED || kind == CellKind.COMMA_OR_GROUPED)
          .map(
              kind ->
                  cell(name, cells, kind)
                      + " may be a fraction or have a thousands separator;"
                      + " set decimal to point or comma");
    }
    CellKind expected = comma ? CellKind.COMMA : CellKind.POINT;
    return conflict(name, cells, expected, comma ? CellKind.POINT : CellKind.COMMA, "decimal");
  }

  private Optional<String> dateProblem(String name, Evidence cells, @Nullable Boolean dayFirst) {
    if (dayFirst == null || cells.has(CellKind.SHORT_YEAR)) {
      return cells
          .first(kind -> kind == CellKind.DAY_OR_MONTH || kind == CellKind.SHORT_YEAR)
          .map(
              kind ->
                  cell(name, cells, kind)
                      + " does not say which is the day and which the month;"
                      + " set date_order to dmy or mdy");
    }
    CellKind expected = dayFirst ? CellKind.DAY_FIRST : CellKind.MONTH_FIRST;
    CellKind other = dayFirst ? CellKind.MONTH_FIRST : CellKind.DAY_FIRST;
    return conflict(name, cells, expected, other, "date_order");
  }

  private Optional<String> conflict(
      String name, Evidence cells, CellKind expected, CellKind other, String option) {
    if (!cells.has(other)) {
      return Optional.empty();
    }
    String setting = options.toMap().get(option);
    if (setting != null) {
      return Optional.of(
          "%s does not fit %s=%s; change the cell or the option"
              .formatted(cell(name, cells, other), option, setting));
    }
    Finding earlier = cells.example(expected);
    return Optional.of(
        "%s is not written like %s (%s); write them alike, %s"
            .formatted(
                cell(name, cells, other),
                Cells.quote(earlier.text()),
                layout.where(earlier),
                OR_CATEGORICAL));
  }

  private String cell(String name, Evidence cells, CellKind kind) {
    return layout.describe(name, cells.example(kind));
  }
}
