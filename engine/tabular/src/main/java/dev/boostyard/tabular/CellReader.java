package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** Reads single cells as a file's are read, for rows that arrive some other way. For one thread. */
public final class CellReader {
  private final MissingValues missing;
  private final CellScanner scanner;

  public CellReader(ReadOptions options) {
    missing = options.missing;
    scanner = new CellScanner(options, Reading.assumed(options));
  }

  /** NaN if the number stands for a missing value. */
  public float number(double value) {
    return missing.includes(value) ? Float.NaN : Cells.narrow(value);
  }

  /**
   * The number that a number, boolean or date stands for, or NaN if the cell is missing.
   *
   * @throws InvalidInputException for other text, and where one cell cannot settle the reading
   */
  public float number(String column, String text) {
    return switch (scanner.scan(text)) {
      case TEXT, PLACEHOLDER, WITH_UNIT -> throw refusal(column, text, "is not a number");
      case COMMA_OR_GROUPED, DAY_OR_MONTH, SHORT_YEAR ->
          throw refusal(
              column, text, "is ambiguous; write numbers as 1234.5 and dates as 2024-01-31");
      default -> Cells.narrow(scanner.value());
    };
  }

  /** The category that a cell names, or null if it is missing. */
  public @Nullable String category(String text) {
    return scanner.scan(text).family == CellKind.Family.NONE ? null : Cells.clean(text);
  }

  private static InvalidInputException refusal(String column, String text, String why) {
    return DATA.error("column %s: %s %s".formatted(Cells.quote(column), Cells.quote(text), why));
  }
}
