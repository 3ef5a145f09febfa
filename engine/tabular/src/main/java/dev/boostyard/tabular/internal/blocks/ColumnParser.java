package dev.boostyard.tabular.internal.blocks;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;
import static java.util.Objects.requireNonNull;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.StoredColumn;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.CellScanner;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.MissingValues;
import dev.boostyard.tabular.internal.layout.ColumnReading;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import dev.boostyard.tabular.internal.stats.ValueSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Takes the cells of one column of one batch: keeps what is wanted, and gathers statistics. */
public final class ColumnParser {
  /** A distinct cell, which is scanned only once. */
  private static final class Category {
    final CellKind kind;
    final int code;
    int cells;

    Category(CellKind kind, int code) {
      this.kind = kind;
      this.code = code;
    }
  }

  private static final int LONGEST_DECIMAL = 64;

  private final ColumnStats columnStats = new ColumnStats();
  private final int part;
  private final MissingValues missing;
  private final CellScanner scanner;
  private final boolean readsCategories;
  private final boolean compactDates;
  private final Map<String, Category> categories;
  private final List<String> names;
  private final @Nullable List<String> texts;
  private final @Nullable NumbersBuilder numbers;
  private int @Nullable [] codes;

  /** How many of the codes are filled. */
  private int size;

  /**
   * Whether cells go straight to the number parser. Once one has shown a decimal point, plain
   * numbers have nothing more to tell. The parser refuses by throwing, so it gets one chance.
   */
  private boolean expectsDecimals;

  private boolean mayExpectDecimals;
  private int decimals;

  // A decimal between these adds nothing to the statistics, which in a wide table are out of cache.
  private double knownFrom;
  private double knownTo;

  public ColumnParser(ReadPlan plan, int column, int part, int expectedRows) {
    this(
        plan,
        column,
        part,
        expectedRows,
        new CellScanner(plan.layout().options(), plan.readings().get(column).notation()));
  }

  /** The columns of one batch that are read alike may share a scanner. */
  public ColumnParser(ReadPlan plan, int column, int part, int expectedRows, CellScanner scanner) {
    this.scanner = scanner;
    this.part = part;
    String name = plan.layout().columns().get(column).name();
    ColumnReading reading = plan.readings().get(column);
    ColumnType wanted = plan.wanted().get(name);
    missing = plan.layout().options().missing;
    readsCategories = (wanted == null ? reading.type() : wanted) == CATEGORICAL;

    categories = readsCategories ? new HashMap<>() : Map.of();
    names = readsCategories ? new ArrayList<>() : List.of();
    numbers = wanted == NUMERIC ? new NumbersBuilder(expectedRows, plan.store() != null) : null;
    codes = wanted == CATEGORICAL ? new int[expectedRows] : null;
    texts = plan.asText().contains(name) ? new ArrayList<>() : null;
    compactDates = reading.notation().compactDates();
    mayExpectDecimals = !reading.notation().decimalComma() && !needsText();
  }

  /** Whether {@link #addNumbers} would lose something. */
  public boolean needsText() {
    return readsCategories || compactDates || texts != null;
  }

  public void add(String cell, long line) {
    char[] text = cell.toCharArray();
    int from = Cells.trimStart(text, 0, text.length);
    add(text, from, Cells.trimEnd(text, from, text.length), line);
  }

  /** Adds a trimmed cell. */
  public void add(char[] text, int from, int to, long line) {
    if (texts != null) {
      texts.add(new String(text, from, to - from));
    }
    if (addDecimal(text, from, to)) {
      return;
    }
    if (readsCategories) {
      addCategory(text, from, to, line);
    } else {
      addValue(text, from, to, line);
    }
  }

  /** Adds the cell if it is an unpadded decimal in a column of those, and tells whether it did. */
  public boolean addDecimal(char[] text, int from, int to) {
    if (!expectsDecimals || to - from < 3 || to - from > LONGEST_DECIMAL) {
      return false;
    }
    // The parser would also take padding, and Java's 1f and 0x1p3.
    if (text[from] <= ' '
        || !Cells.isDigit(text[to - 1])
        || text[from + 1] > '9'
        || text[from + 2] > '9') {
      return false;
    }
    double value;
    try {
      value = JavaDoubleParser.parseDouble(text, from, to - from);
    } catch (NumberFormatException _) {
      expectsDecimals = mayExpectDecimals = false;
      return false;
    }
    boolean isKnown = value > knownFrom && value < knownTo;
    if (missing.includes(value) || !(isKnown || summariseDecimal(value))) {
      return false;
    }
    decimals++;
    store(value);
    return true;
  }

  /** Returns false for the first decimal that is neither 0 nor 1, which is kept as an example. */
  private boolean summariseDecimal(double value) {
    if (columnStats.endsZeroOrOne(value)) {
      return false;
    }
    columnStats.values.addNumber(value);
    if (columnStats.notZeroOrOne != null) {
      knownFrom = Math.max(columnStats.values.min, -ValueSummary.LARGE);
      knownTo = Math.min(columnStats.values.max, ValueSummary.LARGE);
    }
    return true;
  }

  private void addValue(char[] text, int from, int to, long line) {
    CellKind kind = scanner.scan(text, from, to);
    count(kind, text, from, to, line);
    if (summarise(kind, scanner.value())) {
      columnStats.setNotZeroOrOne(part, line, new String(text, from, to - from));
    }
    if (kind == CellKind.POINT) {
      expectsDecimals = mayExpectDecimals;
    } else if (kind == CellKind.PLAIN) {
      columnStats.addInteger(scanner.value());
    }
    store(scanner.value());
  }

  /**
   * Adds the first cells of some that their file has typed as numbers, booleans or dates. NaN is
   * missing.
   */
  public void addNumbers(
      double[] values, int count, CellKind kind, IntFunction<String> text, long firstLine) {
    for (int row = 0; row < count; ) {
      addNumber(values[row], kind, text, row, firstLine + row);
      row++;
      if ((kind == CellKind.PLAIN || kind == CellKind.BOOLEAN) && columnStats.has(kind)) {
        row = addOrdinary(values, row, count, kind);
      }
    }
  }

  /** Whether the column has only had 0 and 1, and more of them need no closer look. */
  public boolean takesFlags(CellKind kind) {
    return columnStats.notZeroOrOne == null
        && columnStats.has(kind)
        && !missing.includes(0)
        && !missing.includes(1);
  }

  /** As {@link #addNumbers}, for at least one 0 or 1, if it {@link #takesFlags}. */
  public void addFlags(byte[] flags, int from, int to, CellKind kind) {
    int ones = columnStats.addFlags(flags, from, to, kind);
    if (numbers != null) {
      numbers.addFlags(flags, from, to, ones);
    }
  }

  /** Takes cells up to the first that may become an example or is a marker, and returns its row. */
  private int addOrdinary(double[] values, int from, int to, CellKind kind) {
    int end = columnStats.addOrdinary(values, from, missing.firstAmong(values, from, to), kind);
    if (numbers != null) {
      numbers.addAll(values, from, end);
    }
    return end;
  }

  /** Adds one typed cell. The text of its row is asked for only if a message may quote it. */
  public void addNumber(double value, CellKind kind, IntFunction<String> text, int row, long line) {
    boolean isMarker =
        kind == CellKind.PLAIN
            ? missing.includes(value)
            : kind == CellKind.DATE && missing.includesDate(value);
    CellKind found = Double.isNaN(value) || isMarker ? CellKind.EMPTY : kind;
    if (columnStats.add(found, 1)) {
      columnStats.setExample(found, part, line, found == CellKind.EMPTY ? "" : text.apply(row));
    }
    if (summarise(found, value)) {
      columnStats.setNotZeroOrOne(part, line, text.apply(row));
    }
    if (found == CellKind.PLAIN) {
      columnStats.addInteger(value);
    }
    store(found == CellKind.EMPTY ? Double.NaN : value);
  }

  /** Returns whether the cell is the first number that is neither 0 nor 1. */
  private boolean summarise(CellKind kind, double value) {
    switch (kind.family) {
      case NUMBER -> columnStats.values.addNumber(value);
      case DATE -> columnStats.values.addDate(value);
      case BOOLEAN, CLOCK -> columnStats.values.widen(value);
      case NONE, TEXT -> {}
    }
    return kind.family == CellKind.Family.NUMBER && columnStats.endsZeroOrOne(value);
  }

  private void store(double value) {
    if (numbers != null) {
      numbers.add(value);
    }
  }

  private void addCategory(char[] text, int from, int to, long line) {
    String cell = new String(text, from, to - from);
    Category category = categories.get(cell);
    if (category == null) {
      CellKind kind = scanner.scan(text, from, to);
      // Text may yet be wanted as numbers.
      if (summarise(kind, scanner.value())) {
        columnStats.setNotZeroOrOne(part, line, cell);
      }
      category =
          categories.computeIfAbsent(
              Cells.clean(cell), name -> new Category(kind, code(kind, name)));
      categories.put(cell, category);
    }
    category.cells++;
    count(category.kind, text, from, to, line);
    if (codes != null) {
      if (size == codes.length) {
        codes = Arrays.copyOf(codes, 2 * size + 1);
      }
      codes[size++] = category.code;
    }
  }

  private int code(CellKind kind, String name) {
    if (kind.family == CellKind.Family.NONE) {
      return Column.Categories.MISSING;
    }
    names.add(name);
    return names.size() - 1;
  }

  private void count(CellKind kind, char[] text, int from, int to, long line) {
    if (columnStats.add(kind, 1)) {
      columnStats.setExample(kind, part, line, new String(text, from, to - from));
    }
  }

  /** The statistics, after the last cell. */
  public ColumnStats finish() {
    columnStats.add(CellKind.POINT, decimals);
    for (String name : names) {
      columnStats.addCategory(name, requireNonNull(categories.get(name)).cells, Integer.MAX_VALUE);
    }
    return columnStats;
  }

  /** The cells, if they are wanted. */
  public @Nullable StoredColumn column() {
    if (numbers != null) {
      return numbers.build();
    }
    return codes == null
        ? null
        : StoredColumn.of(new Column.Categories(Arrays.copyOf(codes, size), names));
  }

  /** Their text, if it is wanted. */
  @Nullable List<String> texts() {
    return texts;
  }
}
