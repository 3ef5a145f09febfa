package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.layout.ColumnReading;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** What a scan found in one column. */
public final class ColumnProfile {
  private static final int TOP_CATEGORIES = 10;
  private static final long UNKNOWN = -1;

  private final Field field;
  private final long missingCount;
  private final double min;
  private final double max;
  private final long distinctCount;
  private final Map<String, Long> topCategories;

  private final ValueKind kind;
  private final boolean isIndex;
  private final boolean looksLikeId;
  private final boolean isZeroOrOne;

  ColumnProfile(
      SourceColumn column, ColumnStats cells, ColumnReading reading, boolean looksLikeId) {
    this.looksLikeId = looksLikeId;
    field = new Field(column.name(), reading.type());
    isIndex = column.isIndex();
    missingCount = cells.count(CellKind.Family.NONE);
    boolean isNumeric = reading.type() == NUMERIC;
    kind = isNumeric ? reading.input().kind() : ValueKind.CATEGORY;
    min = isNumeric && reading.problem() == null ? cells.values.min : Double.NaN;
    max = cells.values.max;
    isZeroOrOne = min <= max && reading.input().takesBooleans();
    distinctCount = isNumeric || cells.hasMoreCategories ? UNKNOWN : cells.categories.size();
    Map<String, Long> top = new LinkedHashMap<>();
    cells.categories.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(TOP_CATEGORIES)
        .forEachOrdered(category -> top.put(category.getKey(), category.getValue()));
    topCategories = Collections.unmodifiableMap(top);
  }

  public String name() {
    return field.name();
  }

  public ColumnType type() {
    return field.type();
  }

  public ValueKind kind() {
    return kind;
  }

  /** Whether its writer declared it an index, which is a feature only if a job names it as one. */
  public boolean isIndex() {
    return isIndex;
  }

  /** Whether its name or its values say that it names rows, and so makes a poor feature. */
  public boolean looksLikeId() {
    return looksLikeId;
  }

  /** Whether it is numeric, and all its values are 0, 1, true or false. */
  public boolean isZeroOrOne() {
    return isZeroOrOne;
  }

  public long missingCount() {
    return missingCount;
  }

  /** The lowest finite value of a numeric column whose cells can all be read. */
  public OptionalDouble min() {
    return min <= max ? OptionalDouble.of(min) : OptionalDouble.empty();
  }

  /** The highest such value. */
  public OptionalDouble max() {
    return min <= max ? OptionalDouble.of(max) : OptionalDouble.empty();
  }

  /** How many categories a categorical column has, unless they are too many to count. */
  public OptionalLong distinctCount() {
    return distinctCount == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(distinctCount);
  }

  /**
   * Up to ten categories with their counts, most frequent first. Of too many categories to count,
   * only those that appear early compete.
   */
  public Map<String, Long> topCategories() {
    return topCategories;
  }
}
