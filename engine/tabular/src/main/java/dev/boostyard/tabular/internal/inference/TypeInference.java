package dev.boostyard.tabular.internal.inference;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Input.DateOrder;
import dev.boostyard.engine.data.Input.DecimalMark;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.layout.ColumnReading;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how each column is read.
 *
 * <p>A column that is numeric but for a few cells stays numeric, with a problem. That refuses the
 * jobs that would use its numbers, and no others.
 */
public final class TypeInference {
  /** Up to one cell in this many can be a stray word in a column of numbers. */
  private static final int STRAY_ONE_IN = 10;

  private final Layout layout;
  private final ReadSettings options;
  private final List<ColumnStats> columns;
  private final List<ColumnType> types;
  private final Convention decimalComma;
  private final Convention dayFirst;

  private TypeInference(Layout layout, List<ColumnStats> columns) {
    this.layout = layout;
    this.options = layout.options();
    this.columns = columns;
    types = IntStream.range(0, columns.size()).mapToObj(this::type).toList();
    decimalComma = new Convention(Ambiguity.DECIMAL, layout, columns, types);
    dayFirst = new Convention(Ambiguity.DATE_ORDER, layout, columns, types);
  }

  public static List<ColumnReading> readings(Layout layout, List<ColumnStats> columns) {
    var inference = new TypeInference(layout, columns);
    return IntStream.range(0, columns.size()).mapToObj(inference::reading).toList();
  }

  /** The readings before any cell has been seen. */
  public static List<ColumnReading> assumed(Layout layout) {
    return readings(layout, Collections.nCopies(layout.columns().size(), new ColumnStats()));
  }

  /** The most frequent of the families that stand for numbers. */
  public static CellKind.Family family(ColumnStats cells) {
    return Stream.of(
            CellKind.Family.NUMBER,
            CellKind.Family.BOOLEAN,
            CellKind.Family.DATE,
            CellKind.Family.CLOCK)
        .max(Comparator.comparingLong(cells::count))
        .orElseThrow();
  }

  private ColumnType type(int column) {
    SourceColumn declared = layout.columns().get(column);
    ValueKind expected = layout.expected().input(declared.name()).kind();
    if (expected != ValueKind.UNKNOWN) {
      return expected == ValueKind.CATEGORY ? CATEGORICAL : NUMERIC;
    }
    ColumnType given = options.types.get(declared.name());
    if (given != null) {
      return given;
    }
    ColumnStats cells = columns.get(column);
    CellKind.Family family = family(cells);
    long flags =
        cells.notZeroOrOne == null
            ? cells.count(CellKind.Family.NUMBER) + cells.count(CellKind.BOOLEAN)
            : 0;
    long values = Math.max(cells.count(family), flags) + cells.count(CellKind.WITH_UNIT);
    long words = cells.present() - values - cells.count(CellKind.PLACEHOLDER);
    boolean fewWords = words < values && words <= Math.max(1, cells.present() / STRAY_ONE_IN);
    boolean isNumeric =
        switch (declared.storage()) {
          case UNTYPED -> cells.present() == 0 || fewWords;
          // Numbers are stored as text to keep them codes, but dates and amounts by mischance.
          case TEXT ->
              fewWords
                  && (family == CellKind.Family.DATE
                      || family == CellKind.Family.CLOCK
                      || cells.has(CellKind.WITH_UNIT));
          case CATEGORIES -> false;
        };
    return isNumeric ? NUMERIC : CATEGORICAL;
  }

  private ColumnReading reading(int column) {
    ColumnStats cells = columns.get(column);
    String name = layout.columns().get(column).name();
    Input expected = layout.expected().input(name);
    Boolean comma = decimalComma.of(column);
    Boolean day = dayFirst.of(column);
    boolean compactDates =
        options.dateColumns.contains(name) || expected.dateOrder() == DateOrder.YYYYMMDD;
    Note problem =
        KindMismatches.first(layout, name, cells)
            .or(() -> decimalComma.problem(column))
            .or(() -> dayFirst.problem(column))
            .orElse(null);
    return new ColumnReading(
        types.get(column),
        new Notation(
            Objects.equals(comma, true),
            Objects.equals(day, true),
            dayFirst.isKnown(column),
            compactDates,
            expected.kind()),
        input(cells, comma, day, compactDates),
        problem,
        decimalComma.leansOnOtherRows(column) || dayFirst.leansOnOtherRows(column));
  }

  /** Only text has a notation to record. */
  private Input input(
      ColumnStats cells, @Nullable Boolean comma, @Nullable Boolean day, boolean compactDates) {
    ValueKind kind = kind(cells);
    boolean isText = layout.format() == Format.CSV;
    DecimalMark mark = null;
    if (comma != null
        && kind == ValueKind.NUMBER
        && (isText || cells.hasOpenNumbers() || Ambiguity.DECIMAL.shownBy(cells) != null)) {
      mark = comma ? DecimalMark.COMMA : DecimalMark.POINT;
    }
    DateOrder order = compactDates ? DateOrder.YYYYMMDD : null;
    if (day != null && order == null && cells.count(CellKind.Family.DATE) > 0) {
      order = day ? DateOrder.DMY : DateOrder.MDY;
    }
    return new Input(
        kind, mark, order, kind.goesWith(ValueKind.NUMBER) && cells.notZeroOrOne == null);
  }

  private static ValueKind kind(ColumnStats cells) {
    if (cells.present() == 0) {
      return ValueKind.UNKNOWN;
    }
    return switch (family(cells)) {
      case BOOLEAN ->
          cells.count(CellKind.Family.NUMBER) > 0 ? ValueKind.NUMBER : ValueKind.BOOLEAN;
      case DATE -> cells.values.hasTimeOfDay ? ValueKind.TIMESTAMP : ValueKind.DATE;
      case CLOCK -> cells.has(CellKind.DURATION) ? ValueKind.DURATION : ValueKind.TIME;
      default -> ValueKind.NUMBER;
    };
  }
}
