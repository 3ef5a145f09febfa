package dev.boostyard.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows to find SHAP interaction values for.
 *
 * @param rows each row's cells by column name; null is missing
 * @param waiveBaseMargin do without the base margin column that the model was trained with
 * @param refuseUnseen fail at a category that the model does not know, instead of warning
 * @param rounds the rounds to explain, as for predictions
 */
public record InteractionsRequest(
    List<Map<String, @Nullable Object>> rows,
    @Nullable Boolean waiveBaseMargin,
    @Nullable Boolean refuseUnseen,
    @Nullable String rounds) {

  /** With the default options. */
  public static InteractionsRequest of(List<Map<String, @Nullable Object>> rows) {
    return new InteractionsRequest(rows, null, null, null);
  }
}
