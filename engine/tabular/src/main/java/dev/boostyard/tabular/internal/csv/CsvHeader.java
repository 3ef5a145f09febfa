package dev.boostyard.tabular.internal.csv;

import dev.boostyard.engine.data.Signature;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.CellScanner;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.io.Advice;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.layout.FileHeader;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.text.TextSample;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a CSV file's table starts, and what its columns are called.
 *
 * <p>The columns that hold numbers further down tell a header from a row of data: a header has
 * words there. Rows above it are titles.
 */
public final class CsvHeader {
  static final String PANDAS_INDEX = "Unnamed: 0";

  private final TextSample sample;
  private final ReadSettings options;
  private final CsvSample table;
  private final List<CsvSample.Row> rows;
  private final CellScanner scanner;
  private final int width;
  private final long mostFilled;
  private final List<CellKind.Family> families;
  private final List<String> notes = new ArrayList<>();

  private CsvHeader(TextSample sample, ReadSettings options, CsvSample table) {
    this.sample = sample;
    this.options = options;
    this.table = table;
    rows = table.rows();
    scanner = new CellScanner(options, Notation.assumed(options));
    width = table.width();
    mostFilled = table.body().stream().mapToLong(CsvSample.Row::filled).max().orElse(0);
    families = IntStream.range(0, width).mapToObj(this::usualFamily).toList();
  }

  /** Null for a file of blank rows. */
  public static @Nullable FileHeader find(TextSample sample, ReadSettings options) {
    if (sample.text().matches("(?s)\\s*(\\[\\s*)?\\{\\s*\".*")) {
      throw sample.error(1, "this is JSON; save the table as CSV or Parquet");
    }
    CsvSample table = CsvSample.of(sample, options);
    if (!table.rows().isEmpty()) {
      Limits.checkColumns(sample.file().source().name(), table.width());
      return new CsvHeader(sample, options, table).head();
    }
    if (sample.isWholeFile() && sample.text().matches("[\\s,;|\"]*")) {
      return null;
    }
    throw sample.error(
        1, "no row can be read here; check the quotes, or set delimiter or skip_rows");
  }

  private FileHeader head() {
    if (Objects.equals(options.header, false)) {
      return withoutHeader();
    }
    CsvSample.Row first = options.skipRows == null ? firstRowOfTable() : rows.getFirst();
    boolean hasTitles = first.line() > rows.getFirst().line();
    if (options.header == null && !isHeader(first, hasTitles)) {
      notes.add(
          "the first row holds values, so the columns are named f0, f1, …; if it holds their names,"
              + " "
              + Advice.HEADER);
      return withoutHeader();
    }
    if (hasTitles) {
      notes.add(
          "the header is on line %d; what stands above it was skipped as a title (skip_rows overrides this)"
              .formatted(sample.firstLine() + first.line() - 1));
    }
    return withHeader(first);
  }

  /** The fullest row above the data or, if none is full enough, the first row of data. */
  private CsvSample.Row firstRowOfTable() {
    CsvSample.Row fullest = rows.getFirst();
    long nextLine = fullest.line();
    for (CsvSample.Row row : rows) {
      if (isFull(row) && mayBeData(row)) {
        return isFull(fullest) ? fullest : row;
      }
      boolean followsGap = row.line() > nextLine;
      if (names(row) > names(fullest) || (names(row) == names(fullest) && followsGap)) {
        fullest = row;
      }
      nextLine = row.nextLine();
    }
    return fullest;
  }

  private boolean mayBeData(CsvSample.Row row) {
    return families.stream().noneMatch(CellKind.Family::hasValue)
        || count(row, true) >= Math.max(1, count(row, false));
  }

  private boolean isFull(CsvSample.Row row) {
    return 2 * names(row) > mostFilled;
  }

  /** How many columns the row would name as a header; an index needs no name. */
  private long names(CsvSample.Row row) {
    boolean skipsIndex = row.cell(0).isEmpty() && (row.filled() > 1 || width == 2);
    return row.filled() + (skipsIndex ? 1 : 0);
  }

  private boolean isHeader(CsvSample.Row row, boolean hasTitles) {
    long values = count(row, true);
    long words = count(row, false);
    Optional<Boolean> told = askModel(row, words > values);
    if (told.isPresent()) {
      return told.get();
    }
    List<CsvSample.Row> others = below(row).filter(other -> !isCopy(row, other)).toList();
    long repeated = fields().filter(field -> isRepeatedIn(others, row.cell(field), field)).count();
    long texts = fields().filter(field -> families.get(field) == CellKind.Family.TEXT).count();
    if (words > values || (words > 0 && repeated == 0 && hasOnlyRisingIntegers(row))) {
      return true;
    }
    if (values == 0 && 2 * repeated < Math.max(1, texts)) {
      return true;
    }
    // 0,1,2 and country,2019,2020 may be either.
    boolean mayBeNames = repeated == 0 && hasOnlyRisingIntegers(row) && (values > 1 || texts > 0);
    if (values > 0 && words == 0 && !mayBeNames && !hasTitles) {
      return false;
    }
    throw sample.error(
        row.line(),
        "%s may be column names or a row of data; %s"
            .formatted(
                Cells.quote(String.join(String.valueOf(table.delimiter()), row.cells())),
                hasTitles ? Advice.HEADER_AND_TITLES : Advice.HEADER_OR_NOT));
  }

  /** A row that names none of the model's columns is data, if it may be. */
  private Optional<Boolean> askModel(CsvSample.Row row, boolean hasWordsAboveValues) {
    Signature model = options.expected;
    if (model == null
        || !options.matchesByPlace
        || model.inputs().isEmpty()
        || hasWordsAboveValues) {
      return Optional.empty();
    }
    if (row.cells().containsAll(model.inputs().keySet()) && rows.size() > 1) {
      return Optional.of(true);
    }
    boolean namesAny = row.cells().stream().anyMatch(model.inputs()::containsKey);
    // pandas writes the columns' numbers for a header: 0,1,2, or 1,2,3 without the first.
    List<String> places =
        model.inputs().keySet().stream().map(name -> name.replaceFirst("^f", "")).toList();
    boolean isNumbering =
        rows.size() > 1
            && (row.cells().equals(places)
                || row.cells().equals(fields().mapToObj(String::valueOf).toList()));
    boolean mayBeData = model.headerless() != null || rows.size() == 1 || count(row, true) > 0;
    return mayBeData && !namesAny && !isNumbering ? Optional.of(false) : Optional.empty();
  }

  private boolean hasOnlyRisingIntegers(CsvSample.Row row) {
    double previous = -1;
    for (String cell : row.cells()) {
      CellKind kind = scanner.scan(cell);
      if (kind.family.hasValue()) {
        if (kind != CellKind.PLAIN || scanner.value() <= previous) {
          return false;
        }
        previous = scanner.value();
      }
    }
    return true;
  }

  private boolean isRepeatedIn(List<CsvSample.Row> others, String cell, int field) {
    return families.get(field) == CellKind.Family.TEXT
        && !cell.isEmpty()
        && others.stream().anyMatch(other -> other.cell(field).equals(cell));
  }

  private static boolean isCopy(CsvSample.Row row, CsvSample.Row other) {
    return row.cells().size() > 1 && row.cells().equals(other.cells());
  }

  /** In the columns of values, counts the row's cells that are such values, or that are not. */
  private long count(CsvSample.Row row, boolean values) {
    return fields()
        .filter(field -> families.get(field).hasValue())
        .filter(
            field -> {
              CellKind.Family family = family(row, field);
              return family != CellKind.Family.NONE && (family == families.get(field)) == values;
            })
        .count();
  }

  private CellKind.Family usualFamily(int field) {
    Map<CellKind.Family, Integer> counts = new EnumMap<>(CellKind.Family.class);
    table.body().stream()
        .limit(20)
        .forEach(row -> counts.merge(family(row, field), 1, Integer::sum));
    counts.remove(CellKind.Family.NONE);
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(CellKind.Family.NONE);
  }

  private CellKind.Family family(CsvSample.Row row, int field) {
    CellKind kind = scanner.scan(row.cell(field));
    return kind == CellKind.PLACEHOLDER ? CellKind.Family.NONE : kind.family;
  }

  private IntStream fields() {
    return IntStream.range(0, width);
  }

  private Stream<CsvSample.Row> below(CsvSample.Row row) {
    return rows.stream().filter(other -> other.line() > row.line());
  }

  private FileHeader withoutHeader() {
    return head(fields().mapToObj(field -> "f" + field).toList(), null, 0);
  }

  private FileHeader withHeader(CsvSample.Row header) {
    List<String> names = new ArrayList<>(header.cells());
    if (hasRowNames(header)) {
      names.addFirst("");
    }
    int indexFields = 0;
    while (indexFields < names.size()
        && (names.get(indexFields).isEmpty() || names.get(indexFields).equals(PANDAS_INDEX))) {
      names.set(indexFields++, "");
    }
    if (indexFields > 0) {
      notes.add("the unnamed first column is taken for a row index and left out");
    }
    for (int field = indexFields; field < names.size(); field++) {
      int unnamed = field;
      if (names.get(field).isEmpty()
          && below(header).anyMatch(row -> !row.cell(unnamed).isEmpty())) {
        names.set(field, "f" + field);
        notes.add("column %d has no name, so it is called f%d".formatted(field + 1, field));
      }
    }
    return head(names, header, indexFields);
  }

  /** R's write.table starts each row with its quoted name, and gives the header no cell for it. */
  private boolean hasRowNames(CsvSample.Row header) {
    List<String> lines = sample.text().lines().toList();
    return header.cells().size() == width - 1
        && below(header).allMatch(row -> lines.get((int) row.line() - 1).startsWith("\""))
        && below(header).map(row -> row.cell(0)).distinct().count() == below(header).count()
        && below(header).anyMatch(row -> !row.cell(width - 1).isEmpty());
  }

  private FileHeader head(List<String> names, CsvSample.@Nullable Row header, int indexFields) {
    long firstLine = header == null ? 1 : header.nextLine();
    if (names.size() == 1 && options.delimiter == null) {
      notes.add("the file has one column; if it should have more, " + Advice.DELIMITER);
    }
    return new FileHeader(
        Format.CSV,
        sample.body(firstLine, table.delimiter(), indexFields),
        names.stream().map(SourceColumn::untyped).toList(),
        List.copyOf(notes),
        header != null,
        rows.stream()
            .filter(row -> header != null && row.line() < header.line())
            .map(row -> row.cells().stream().filter(cell -> !cell.isEmpty()).toList())
            .toList());
  }
}
