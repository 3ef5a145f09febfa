package dev.boostyard.cli.models;

import dev.boostyard.api.ImportOptions;
import dev.boostyard.api.ModelQuery;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.cli.support.TimeSpan;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelClient;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard models}. */
@Command(
    description = {
      "See, import, register, compare and predict from your team's stored models.",
      "",
      "A MODEL is an id, or a version such as churn@3, churn@champion or churn@latest.",
      ""
    },
    subcommands = CompareCommand.class)
public final class ModelsCommand extends RegistryCommands {
  private static ModelClient models() {
    return BoostyardClient.create().models();
  }

  @Command(name = "list", description = "List models, newest first.")
  void list(
      @Option(
              names = "--search",
              paramLabel = "TEXT",
              description = "In the id, job, dataset, label, objective or registered name.")
          @Nullable String search,
      @Option(
              names = "--registered",
              negatable = true,
              description = "Only versions of a name, or only the others.")
          @Nullable Boolean registered,
      @Option(
              names = "--imported",
              negatable = true,
              description = "Only imported models, or only trained ones.")
          @Nullable Boolean imported,
      @Option(names = "--objective", paramLabel = "NAME") @Nullable String objective,
      @Option(
              names = "--within",
              paramLabel = "TIME",
              converter = TimeSpan.class,
              description = "Only those stored this recently, such as 7d.")
          @Nullable Duration within,
      @Option(names = "--sort", paramLabel = "KEY", description = "created, job, rounds or size.")
          @Nullable String sort,
      @Option(names = "--order", paramLabel = "asc|desc") @Nullable String order,
      @Mixin JsonFlag json) {
    Instant since = within == null ? null : Instant.now().minus(within);
    var query = new ModelQuery(search, registered, imported, objective, since, sort, order);
    ModelDetails.table().print(models().list(query), json.isSet());
  }

  @Command(
      name = "show",
      description = "Show a model, its lineage, and the features that gain it the most.")
  void show(@Parameters(paramLabel = "MODEL") String id, @Mixin JsonFlag json) {
    StoredModel model = models().get(id);
    json.print(model, () -> ModelDetails.print(model));
  }

  @Command(name = "import", description = "Store a file that XGBoost saved, and print its id.")
  void importFile(
      @Parameters(paramLabel = "FILE") Path file,
      @Option(
              names = "--register",
              paramLabel = "NAME",
              description = "Make it the next version of this name.")
          @Nullable String name,
      @Mixin JsonFlag json) {
    StoredModel model =
        models().importFile(ReadFlags.existing(file), new ImportOptions(name, null));
    if (Boolean.TRUE.equals(model.alreadyStored())) {
      Display.standardError().say("the team already has this model");
    }
    model.versions().stream()
        .filter(version -> version.name().equals(name))
        .forEach(version -> Display.standardError().say("registered as " + version.reference()));
    json.print(model, () -> System.out.println(model.id()));
  }

  @Command(name = "download", description = "Save a model.")
  void download(@Parameters(paramLabel = "MODEL") String id, @Mixin ModelFileFlag out) {
    out.save(file -> models().download(id, file));
  }

  @Command(name = "predict", description = "Predict on the service, as CSV on standard output.")
  void predict(
      @Parameters(index = "0", paramLabel = "MODEL") String id,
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
    String pinned = pin(id);
    List<String> warnings;
    try {
      if (data != null && dataset == null) {
        warnings =
            models()
                .predictFiles(
                    pinned, new DataArgument(data).localFiles(), options, flags.toOptions(), out);
      } else if (data == null && dataset != null && options.toMap().isEmpty()) {
        warnings = models().predictDataset(pinned, dataset, flags.toOptions(), out);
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

  /** Says which version an alias stands for, and keeps to that. */
  private static String pin(String model) {
    if (!model.contains("@")) {
      return model;
    }
    String version = BoostyardClient.create().registry().version(model).reference();
    Display.standardError().say("predicting with " + version);
    return version;
  }

  @Command(
      name = "delete",
      description = "Delete models or versions that no alias or unfinished job needs.")
  void delete(@Parameters(arity = "1..*", paramLabel = "MODEL") List<String> ids) {
    Listing.deleteEach("model", ids, models()::delete);
  }
}
