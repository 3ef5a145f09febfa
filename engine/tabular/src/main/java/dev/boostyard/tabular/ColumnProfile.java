package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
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

  private ColumnProfile(
      Field field,
      long missingCount,
      double min,
      double max,
      long distinctCount,
      Map<String, Long> top) {
    this.field = field;
    this.missingCount = missingCount;
    this.min = min;
    this.max = max;
    this.distinctCount = distinctCount;
    this.topCategories = Collections.unmodifiableMap(top);
  }

  static ColumnProfile of(Field field, Evidence cells, Reading reading) {
    long missing = cells.count(CellKind.Family.NONE);
    if (field.type() == NUMERIC) {
      double min = reading.problem() == null ? cells.min : Double.NaN;
      return new ColumnProfile(field, missing, min, cells.max, UNKNOWN, Map.of());
    }
    Map<String, Long> top = new LinkedHashMap<>();
    cells.categories.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(TOP_CATEGORIES)
        .forEachOrdered(category -> top.put(category.getKey(), category.getValue()));
    long distinct = cells.hasMoreCategories ? UNKNOWN : cells.categories.size();
    return new ColumnProfile(field, missing, Double.NaN, Double.NaN, distinct, top);
  }

  public String name() {
    return field.name();
  }

  public ColumnType type() {
    return field.type();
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

  void write(DataOutputStream out) throws IOException {
    Wire.writeText(field.name(), out);
    out.writeBoolean(field.type() == NUMERIC);
    out.writeLong(missingCount);
    out.writeDouble(min);
    out.writeDouble(max);
    out.writeLong(distinctCount);
    Wire.writeMap(topCategories, Wire::writeLong, out);
  }

  static ColumnProfile read(DataInputStream in) throws IOException {
    return new ColumnProfile(
        new Field(Wire.readText(in), in.readBoolean() ? NUMERIC : CATEGORICAL),
        in.readLong(),
        in.readDouble(),
        in.readDouble(),
        in.readLong(),
        Wire.readMap(in, DataInputStream::readLong));
  }
}
