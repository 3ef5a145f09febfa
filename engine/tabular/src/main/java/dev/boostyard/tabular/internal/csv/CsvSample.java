package dev.boostyard.tabular.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.boostyard.tabular.internal.cells.CellScanner;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.io.Advice;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.text.TextSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The first rows of a CSV file, split at its delimiter.
 *
 * @param rows those that are not blank
 */
record CsvSample(char delimiter, List<Row> rows) {
  private static final int ROWS = 100;

  /** A row's cleaned cells, its first line in the sample, and the line after its last. */
  record Row(List<String> cells, long line, long nextLine) {
    String cell(int field) {
      return field < cells.size() ? cells.get(field) : "";
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  /** Takes the given delimiter, or the one that makes the most regular table. */
  static CsvSample of(TextSample sample, ReadSettings options) {
    if (options.delimiter != null) {
      return split(sample, options.delimiter);
    }
    List<CsvSample> best =
        ",;\t|"
            .chars()
            .filter(delimiter -> sample.text().indexOf(delimiter) >= 0)
            .mapToObj(delimiter -> split(sample, (char) delimiter))
            .filter(table -> table.width() > 1)
            .toList();
    best = highest(best, CsvSample::regularRows);
    best = highest(best, table -> table.values(options));
    if (best.size() > 1) {
      throw sample.error(
          best.getFirst().rows.getFirst().line,
          "fields may be separated by %s; %s"
              .formatted(
                  best.stream()
                      .map(table -> table.delimiter == '\t' ? "tabs" : "'" + table.delimiter + "'")
                      .collect(Collectors.joining(" or ")),
                  Advice.DELIMITER));
    }
    return best.isEmpty() ? split(sample, ',') : best.getFirst();
  }

  private static List<CsvSample> highest(List<CsvSample> tables, Function<CsvSample, Long> score) {
    return tables.size() <= 1
        ? tables
        : tables.stream()
            .collect(Collectors.groupingBy(score, TreeMap::new, Collectors.toList()))
            .lastEntry()
            .getValue();
  }

  private static CsvSample split(TextSample sample, char delimiter) {
    List<Row> rows = new ArrayList<>();
    var reader =
        CsvParser.dialect(delimiter)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(!sample.isWholeFile())
            .build(
                CsvRecordHandler.of(limits -> limits.maxFields(2 * Limits.COLUMNS)), sample.text());
    try {
      for (var records = reader.iterator(); rows.size() < ROWS && records.hasNext(); ) {
        CsvRecord record = records.next();
        long line = record.getStartingLineNumber();
        long lines = (String.join(",", record.getFields()) + ".").lines().count();
        var row =
            new Row(record.getFields().stream().map(Cells::clean).toList(), line, line + lines);
        if (row.filled() > 0) {
          rows.add(row);
        }
      }
    } catch (CsvParseException e) {
      // Either this is not the delimiter, or parsing the rows will report the line.
      if (String.valueOf(e.getMessage()).contains("fields")) {
        Limits.checkColumns(sample.file().source().name(), Integer.MAX_VALUE);
      }
    }
    return new CsvSample(delimiter, rows);
  }

  /** The later half of the rows, which titles and headers are unlikely to reach. */
  List<Row> body() {
    return rows.subList(rows.size() / 2, rows.size());
  }

  /** The usual number of fields. */
  int width() {
    return body().stream()
        .collect(Collectors.groupingBy(row -> row.cells.size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private long regularRows() {
    int width = width();
    return rows.stream().filter(row -> row.cells.size() == width).count();
  }

  /** Numbers and dates among the cells, per thousand. */
  private long values(ReadSettings options) {
    var scanner = new CellScanner(options, Notation.assumed(options));
    List<String> cells = body().stream().flatMap(row -> row.cells.stream()).toList();
    long values = cells.stream().filter(cell -> scanner.scan(cell).family.hasValue()).count();
    return 1000 * values / cells.size();
  }
}
