package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.tabular.internal.cells.Cells;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** How predictions are written. */
public enum OutputFormat {
  /** Needs {@code blue.strategic.parquet:parquet-floor}, which this module leaves optional. */
  PARQUET,
  CSV;

  /** Parquet's writer keeps buffers and statistics for each. */
  private static final int MOST_PARQUET_COLUMNS = 20_000;

  /** Also the extension of its files. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The inverse of {@link #id}. */
  public static OutputFormat named(String id) {
    return Arrays.stream(values())
        .filter(format -> format.id().equals(id))
        .findAny()
        .orElseThrow(
            () ->
                PARAMETER.errorIn(
                    "format", "format is %s; choose parquet or csv".formatted(Cells.quote(id))));
  }

  void check(List<OutputColumn> columns) {
    if (this == PARQUET && columns.size() > MOST_PARQUET_COLUMNS) {
      throw PARAMETER.errorIn(
          "format",
          "the output would have %d columns, and Parquet may have %d; choose csv"
              .formatted(columns.size(), MOST_PARQUET_COLUMNS));
    }
  }

  RowWriter open(List<OutputColumn> columns, OutputStream out) throws IOException {
    check(columns);
    return switch (this) {
      case PARQUET -> new ParquetRowWriter(columns, out);
      case CSV -> new CsvRowWriter(columns, new OutputStreamWriter(out, UTF_8));
    };
  }
}
