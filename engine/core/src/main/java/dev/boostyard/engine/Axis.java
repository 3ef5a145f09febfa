package dev.boostyard.engine;

import dev.boostyard.engine.data.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A feature that {@linkplain PartialDependence partial dependence} varies, and the values that it
 * takes. {@link Predictor#axis} chooses them from a table.
 */
public record Axis(String feature, Column values) {
  /** NaN is missing. */
  public static Axis numbers(String feature, float... values) {
    return new Axis(feature, new Column.Numbers(values));
  }

  /** Null is missing. */
  public static Axis categories(String feature, @Nullable String... values) {
    return new Axis(feature, Column.Categories.of(values));
  }

  /** How many values to choose for each numeric feature of a grid with so many axes. */
  public static int defaultPoints(int axes) {
    return axes == 1 ? 100 : 20;
  }

  public int size() {
    return values.size();
  }

  /** Each value as a {@code Float}, a category's name, or null if it is missing. */
  public List<@Nullable Object> toList() {
    List<@Nullable Object> list = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      list.add(
          switch (values) {
            case Column.Numbers(float[] numbers) -> Float.isNaN(numbers[i]) ? null : numbers[i];
            case Column.Categories(int[] codes, List<String> names) ->
                codes[i] == Column.Categories.MISSING ? null : names.get(codes[i]);
          });
    }
    return list;
  }
}
