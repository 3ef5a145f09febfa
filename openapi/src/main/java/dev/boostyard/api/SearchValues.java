package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one parameter may be in a search: either min and max, or choices.
 *
 * @param min the lowest value. A parameter that takes integers gets integers.
 * @param max the highest value
 * @param log whether values are spread evenly over the range's logarithm
 * @param choices values in any form that params takes
 */
public record SearchValues(
    @Nullable Double min,
    @Nullable Double max,
    @Nullable Boolean log,
    @Nullable List<Object> choices) {

  public static SearchValues range(double min, double max) {
    return new SearchValues(min, max, null, null);
  }

  public static SearchValues logRange(double min, double max) {
    return new SearchValues(min, max, true, null);
  }

  public static SearchValues oneOf(List<?> choices) {
    return new SearchValues(null, null, null, List.copyOf(choices));
  }
}
