package dev.boostyard.api;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The features to vary, and the rows to average over: either a dataset or rows.
 *
 * @param grid one feature or two
 * @param dataset a dataset's id
 * @param sample how many rows to take from all through the dataset, up to 20000; 1000 by default
 * @param rows each row's cells by column name; null is missing
 * @param points the most values to choose for a numeric feature; by default 100 for one feature,
 *     and 20 each for two
 * @param margins average the raw scores, and not the predictions
 * @param waiveBaseMargin do without the base margin column that the model was trained with
 * @param refuseUnseen fail at a category that the model does not know, instead of warning
 * @param rounds the rounds to explain, as for predictions
 */
public record PartialDependenceRequest(
    List<GridAxis> grid,
    @Nullable String dataset,
    @Nullable Integer sample,
    @Nullable List<Map<String, @Nullable Object>> rows,
    @Nullable Integer points,
    @Nullable Boolean margins,
    @Nullable Boolean waiveBaseMargin,
    @Nullable Boolean refuseUnseen,
    @Nullable String rounds) {

  /** Over a sample of a dataset, with the default options. */
  public static PartialDependenceRequest of(String dataset, String... features) {
    List<GridAxis> grid = Arrays.stream(features).map(GridAxis::of).toList();
    return new PartialDependenceRequest(grid, dataset, null, null, null, null, null, null, null);
  }
}
