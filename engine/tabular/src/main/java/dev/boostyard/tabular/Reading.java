package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a column is read.
 *
 * @param type what it is unless it is wanted otherwise
 * @param decimalComma whether 1,234 is a fraction and 1.234 is not
 * @param dayFirst whether 01/02/2024 is in February
 * @param problem why it cannot be read as numbers, if so
 */
record Reading(ColumnType type, boolean decimalComma, boolean dayFirst, @Nullable String problem) {
  /** The reading before any cell has been seen. */
  static Reading assumed(ReadOptions options) {
    return new Reading(
        NUMERIC,
        Objects.equals(options.decimalComma, true),
        Objects.equals(options.dayFirst, true),
        null);
  }

  /** Whether the two readings give the same numbers for these cells. */
  boolean agreesWith(Reading other, Evidence cells) {
    boolean marksMatter =
        cells.has(CellKind.POINT_OR_GROUPED) || cells.has(CellKind.COMMA_OR_GROUPED);
    return (decimalComma == other.decimalComma || !marksMatter)
        && (dayFirst == other.dayFirst || !cells.has(CellKind.DAY_OR_MONTH));
  }

  void write(DataOutputStream out) throws IOException {
    out.writeBoolean(type == NUMERIC);
    out.writeBoolean(decimalComma);
    out.writeBoolean(dayFirst);
    Wire.writeOptional(problem, Wire::writeText, out);
  }

  static Reading read(DataInputStream in) throws IOException {
    return new Reading(
        in.readBoolean() ? NUMERIC : CATEGORICAL,
        in.readBoolean(),
        in.readBoolean(),
        Wire.readOptional(in, Wire::readText));
  }
}
