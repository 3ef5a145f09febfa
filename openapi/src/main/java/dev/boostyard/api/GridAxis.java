package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A feature that partial dependence varies.
 *
 * @param values the values that it takes; null among them is missing. A request may leave them to
 *     be chosen from the rows. An answer gives dates and times as numbers of days.
 */
public record GridAxis(String feature, @Nullable List<@Nullable Object> values) {

  /** With values that are chosen from the rows. */
  public static GridAxis of(String feature) {
    return new GridAxis(feature, null);
  }
}
