package dev.boostyard.cli.models;

import static java.util.stream.Collectors.joining;

import dev.boostyard.api.Quantities;
import dev.boostyard.api.RegisteredVersion;
import dev.boostyard.api.StoredModel;
import dev.boostyard.cli.support.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored model, told for people. */
final class ModelDetails {
  private static final int FEATURES_SHOWN = 20;

  private ModelDetails() {}

  static Listing<StoredModel> table() {
    return new Listing<StoredModel>()
        .column("ID", StoredModel::id)
        .column("JOB", StoredModel::job)
        .column("OBJECTIVE", model -> model.params().get("objective"))
        .column("ROUNDS", StoredModel::rounds)
        .column("SIZE", model -> Quantities.formatBytes(model.sizeBytes()))
        .column("CREATED", StoredModel::createdAt)
        .column(
            "VERSIONS",
            model -> model.versions().stream().map(ModelDetails::describe).collect(joining(", ")))
        .column("METRICS", ModelDetails::metrics);
  }

  private static String describe(RegisteredVersion version) {
    return version.reference()
        + (version.aliases().isEmpty() ? "" : " (" + String.join(", ", version.aliases()) + ")");
  }

  static String metrics(StoredModel model) {
    List<String> scores = new ArrayList<>();
    model
        .metrics()
        .forEach(
            (set, values) ->
                values.forEach(
                    (metric, value) -> scores.add(set + "-" + metric + " " + Listing.text(value))));
    return String.join(", ", scores);
  }

  /** The model that it added rounds to, by its version if it had one. */
  static @Nullable String continued(StoredModel model) {
    return model.continuedFromVersion() != null
        ? model.continuedFromVersion()
        : model.continuedFrom();
  }

  static void print(StoredModel model) {
    table().print(List.of(model), System.out);
    if (model.job() != null) {
      System.out.println();
      new Listing<StoredModel>()
          .column("DATASET", StoredModel::datasetName)
          .column("LABEL", each -> each.label() == null ? null : String.join(", ", each.label()))
          .column("CONTINUES", ModelDetails::continued)
          .column("DATASET-HASH", StoredModel::datasetHash)
          .print(List.of(model), System.out);
    }
    System.out.printf("%nParameters: %s%n", Listing.text(model.params()));
    if (model.bestIteration() != null) {
      System.out.printf(
          "%nThe best round is %d of %d (best_iteration %d). Predictions use the first %d, unless"
              + " --rounds chooses.%n",
          model.bestIteration() + 1, model.rounds(), model.bestIteration(), model.defaultRounds());
    }
    if (model.importances() != null) {
      Map<String, Double> gains = model.importances().getOrDefault("total_gain", Map.of());
      Map<String, Double> splits = model.importances().getOrDefault("weight", Map.of());
      System.out.println();
      new Listing<String>()
          .column("FEATURE", feature -> feature)
          .column("TOTAL-GAIN", gains::get)
          .column("SPLITS", feature -> splits.getOrDefault(feature, 0.0).longValue())
          .print(gains.keySet().stream().limit(FEATURES_SHOWN).toList(), System.out);
    }
  }
}
