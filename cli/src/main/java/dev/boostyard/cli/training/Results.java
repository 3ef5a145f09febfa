package dev.boostyard.cli.training;

import static java.util.stream.Collectors.joining;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Trial;
import dev.boostyard.cli.jobs.TrialsTable;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.engine.Importance;
import dev.boostyard.engine.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Saves what training made, and sums it up. */
record Results(
    Path modelFile,
    @Nullable Path metricsFile,
    @Nullable Path outOfFoldFile,
    @Nullable Path trialsFile) {
  private static final int FEATURES_NAMED = 5;

  /** Writes {@code {set: {metric: [value per round]}}}, if it was asked for. */
  void saveMetrics(Supplier<Map<String, Map<String, List<@Nullable Double>>>> metrics)
      throws IOException {
    if (metricsFile == null) {
      return;
    }
    Map<String, Map<String, List<@Nullable Double>>> json = new LinkedHashMap<>();
    metrics
        .get()
        .forEach(
            (set, byName) -> {
              Map<String, List<@Nullable Double>> defined = new LinkedHashMap<>(byName);
              defined.replaceAll((_, values) -> values.stream().map(Results::orNull).toList());
              json.put(set, defined);
            });
    Files.writeString(metricsFile, ApiJson.mapper().writeValueAsString(json) + "\n");
  }

  private static @Nullable Double orNull(@Nullable Double value) {
    return value != null && Double.isFinite(value) ? value : null;
  }

  void saveModel(Model model, Display display) throws IOException {
    model.write(modelFile);
    String best =
        model.bestIteration().isPresent()
            ? ", the best being round " + (model.bestIteration().getAsInt() + 1)
            : "";
    display.say(
        "saved %s: %s, %d features, %d rounds%s"
            .formatted(modelFile, model.objective(), model.featureCount(), model.rounds(), best));
  }

  void saveOutOfFold(WholeFiles.Content content, Display display) throws IOException {
    if (outOfFoldFile != null) {
      WholeFiles.write(outOfFoldFile, content);
      display.say("saved " + outOfFoldFile);
    }
  }

  /** Saves those that have ended so far. A failure must not end the search. */
  synchronized void saveTrials(Supplier<List<Trial>> trials, Display display) {
    if (trialsFile == null) {
      return;
    }
    try {
      TrialsTable.save(trials.get(), trialsFile);
    } catch (IOException | UncheckedIOException e) {
      display.say("warning: " + trialsFile + " could not be saved: " + e.getMessage());
    }
  }

  static void showImportances(Model model, Display display) {
    Map<String, Double> gains = model.importance(Importance.TOTAL_GAIN);
    double total = gains.values().stream().mapToDouble(Double::doubleValue).sum();
    if (total > 0) {
      display.say(
          gains.entrySet().stream()
              .limit(FEATURES_NAMED)
              .map(gain -> gain.getKey() + " " + Math.round(100 * gain.getValue() / total) + "%")
              .collect(joining(", ", "most gain: ", "")));
    }
  }
}
