package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a pass makes of each column of a layout.
 *
 * @param wanted the columns whose cells are kept, and as what
 * @param asText the columns whose text is kept
 * @param surveys whether evidence is gathered, which needs every column
 */
record Plan(
    Layout layout,
    List<Reading> readings,
    Map<String, ColumnType> wanted,
    Set<String> asText,
    boolean surveys) {

  /** Gathers evidence and keeps nothing. */
  static Plan survey(Layout layout, List<Reading> readings) {
    return new Plan(layout, readings, Map.of(), Set.of(), true);
  }

  static Plan of(
      Layout layout, List<Reading> readings, Schema wanted, List<String> asText, boolean surveys) {
    return new Plan(
        layout,
        readings,
        wanted.fields().stream().collect(Collectors.toMap(Field::name, Field::type)),
        Set.copyOf(asText),
        surveys);
  }

  boolean needs(SourceColumn column) {
    return column.refusal() == null
        && (surveys || wanted.containsKey(column.name()) || asText.contains(column.name()));
  }

  /** How many of a column's categories are counted, so that memory does not grow with the rows. */
  int categoryLimit() {
    return Math.clamp(200_000 / layout.columns().size(), 20, 10_000);
  }

  /** Whether this plan's cells are those that a plan made on all the evidence would give. */
  boolean standsInFor(Plan informed, Tally whole) {
    for (int column = 0; column < readings.size(); column++) {
      String name = layout.columns().get(column).name();
      ColumnType type = informed.wanted.get(name);
      boolean sameNumbers =
          readings
              .get(column)
              .notation()
              .agreesWith(informed.readings.get(column).notation(), whole.columns.get(column));
      if (type != null && (type != wanted.get(name) || (type == NUMERIC && !sameNumbers))) {
        return false;
      }
    }
    return true;
  }
}
