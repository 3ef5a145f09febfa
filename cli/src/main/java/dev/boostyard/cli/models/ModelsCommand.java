package dev.boostyard.cli.models;

import static java.util.stream.Collectors.joining;

import dev.boostyard.api.Quantities;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelClient;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard models}. */
@Command(description = "See, import, download and predict from your team's stored models.")
public final class ModelsCommand {
  private static final int FEATURES_SHOWN = 20;

  private static ModelClient models() {
    return BoostyardClient.create().models();
  }

  private static Listing<StoredModel> table() {
    return new Listing<StoredModel>()
        .column("ID", StoredModel::id)
        .column("JOB", StoredModel::job)
        .column("OBJECTIVE", model -> model.params().get("objective"))
        .column("ROUNDS", StoredModel::rounds)
        .column("SIZE", model -> Quantities.formatBytes(model.sizeBytes()))
        .column("CREATED", StoredModel::createdAt)
        .column("METRICS", ModelsCommand::metrics);
  }

  private static String metrics(StoredModel model) {
    return model.metrics().entrySet().stream()
        .flatMap(
            set ->
                set.getValue().entrySet().stream()
                    .map(
                        metric ->
                            set.getKey()
                                + "-"
                                + metric.getKey()
                                + " "
                                + Listing.text(metric.getValue())))
        .collect(joining(", "));
  }

  @Command(name = "list", description = "List models, newest first.")
  void list(@Mixin JsonFlag json) {
    table().print(models().list(), json.isSet());
  }

  @Command(name = "show", description = "Show a model, and the features that gain it the most.")
  void show(@Parameters(paramLabel = "ID") String id, @Mixin JsonFlag json) {
    StoredModel model = models().get(id);
    json.print(model, () -> describe(model));
  }

  private static void describe(StoredModel model) {
    table().print(List.of(model), System.out);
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

  @Command(name = "import", description = "Store a file that XGBoost saved, and print its id.")
  void importFile(@Parameters(paramLabel = "FILE") Path file, @Mixin JsonFlag json) {
    StoredModel model = models().importFile(ReadFlags.existing(file));
    json.print(model, () -> System.out.println(model.id()));
  }

  @Command(name = "download", description = "Save a model.")
  void download(@Parameters(paramLabel = "ID") String id, @Mixin ModelFileFlag out) {
    out.save(file -> models().download(id, file));
  }

  @Command(name = "predict", description = "Predict on the service, as CSV on standard output.")
  void predict(
      @Parameters(index = "0", paramLabel = "ID") String id,
      @Parameters(
              index = "1..*",
              arity = "0..*",
              paramLabel = "DATA",
              description = "Files, which the service does not keep.")
          @Nullable List<String> data,
      @Option(names = "--dataset", paramLabel = "ID", description = "In place of DATA.")
          @Nullable String dataset,
      @Mixin PredictionFlags flags,
      @ArgGroup(validate = false, heading = ReadFlags.HEADING) @Nullable ReadFlags reading) {
    ReadOptions options = ReadFlags.orNone(reading).forUpload();
    var out = new FileOutputStream(FileDescriptor.out);
    List<String> warnings;
    try {
      if (data != null && dataset == null) {
        warnings =
            models()
                .predictFiles(
                    id, new DataArgument(data).localFiles(), options, flags.toOptions(), out);
      } else if (data == null && dataset != null && options.toMap().isEmpty()) {
        warnings = models().predictDataset(id, dataset, flags.toOptions(), out);
      } else {
        throw CommandException.badUsage("give either DATA with its read flags, or --dataset");
      }
    } catch (UncheckedIOException e) {
      if (PredictionFlags.isClosedPipe(e)) {
        return;
      }
      throw e;
    }
    warnings.forEach(warning -> Display.standardError().say("warning: " + warning));
  }

  @Command(name = "delete", description = "Delete models that no unfinished job continues from.")
  void delete(@Parameters(arity = "1..*", paramLabel = "ID") List<String> ids) {
    Listing.deleteEach("model", ids, models()::delete);
  }
}
