package dev.boostyard.store.models;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetColumn;
import dev.boostyard.api.StoredModel;
import jakarta.persistence.Embeddable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model's row holds beside its description, for lists and for monitoring.
 *
 * @param searchText in lower case
 * @param jsonBytes about how large the row is
 * @param missingSharesJson null unless the service had the training data, in columns
 */
@Embeddable
record ModelColumns(
    @Nullable String jobName,
    @Nullable String objective,
    int rounds,
    String searchText,
    long jsonBytes,
    @Nullable String missingSharesJson) {
  static ModelColumns of(StoredModel model, @Nullable Dataset training) {
    String objective = Objects.toString(model.params().get("objective"), null);
    String searchText =
        Stream.concat(
                Stream.<@Nullable String>of(
                    model.id(), model.job(), model.datasetName(), objective),
                requireNonNullElse(model.label(), List.<String>of()).stream())
            .filter(Objects::nonNull)
            .collect(Collectors.joining("\n"));
    String shares = training == null || training.sparseFeatures() > 0 ? null : sharesOf(training);
    return new ModelColumns(
        model.job(),
        objective,
        model.rounds(),
        Filter.searchable(searchText),
        ApiJson.mapper().writeValueAsBytes(model).length + (shares == null ? 0L : shares.length()),
        shares);
  }

  private static String sharesOf(Dataset training) {
    Map<String, Double> shares = new LinkedHashMap<>();
    for (DatasetColumn column : training.columns()) {
      if (column.missingCount() > 0) {
        shares.put(column.name(), (double) column.missingCount() / training.rows());
      }
    }
    return ApiJson.mapper().writeValueAsString(shares);
  }
}
