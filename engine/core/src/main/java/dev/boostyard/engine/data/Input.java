package dev.boostyard.engine.data;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one column of a {@link Signature} means, and how its text was written.
 *
 * @param decimal null if nothing showed it, as in Parquet
 * @param dateOrder null if nothing showed it, as with ISO dates
 * @param takesBooleans whether all values were 0 or 1, so that false and true may stand for them
 */
public record Input(
    ValueKind kind,
    @Nullable DecimalMark decimal,
    @Nullable DateOrder dateOrder,
    boolean takesBooleans) {
  public static final Input UNKNOWN = new Input(ValueKind.UNKNOWN, null, null, true);
  public static final Input CATEGORY = new Input(ValueKind.CATEGORY, null, null, false);

  /** What settles 1.200 and 1,200. */
  public enum DecimalMark {
    POINT,
    COMMA;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What settles 01/02/2024, or makes 20240102 a date. */
  public enum DateOrder {
    DMY,
    MDY,
    YYYYMMDD;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether the two read some number or date differently. */
  public boolean contradicts(Input other) {
    return (decimal != null && other.decimal != null && decimal != other.decimal)
        || (dateOrder != null && other.dateOrder != null && dateOrder != other.dateOrder);
  }

  /** The input of several sets of rows, whose kinds go with each other. */
  static Input pool(List<Input> all) {
    return new Input(
        Collections.max(all.stream().map(Input::kind).toList()),
        agreed(all, Input::decimal),
        agreed(all, Input::dateOrder),
        all.stream().allMatch(Input::takesBooleans));
  }

  /** Records that contradict each other settle nothing. */
  static <S, T> @Nullable T agreed(List<S> sources, Function<S, @Nullable T> record) {
    List<T> distinct = sources.stream().map(record).filter(Objects::nonNull).distinct().toList();
    return distinct.size() == 1 ? distinct.getFirst() : null;
  }
}
