package dev.boostyard.cli.data;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.ModelReference;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.sdk.ApiException;
import dev.boostyard.sdk.BoostyardClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Sends a job's files to the service, and takes them back if the job is refused. */
public final class Inputs {
  public static final String BY_REFERENCE_HELP =
      "Upload nothing: the service and its agents read the paths themselves.";

  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private final BoostyardClient client;
  private final ReadOptions options;
  private final boolean byReference;
  private final Display display;
  private final Map<DataArgument, String> datasets = new HashMap<>();
  private final List<String> models = new ArrayList<>();

  public Inputs(BoostyardClient client, ReadOptions options, boolean byReference, Display display) {
    this.client = client;
    this.options = options;
    this.byReference = byReference;
    this.display = display;
  }

  Dataset send(DataArgument data) {
    Dataset dataset = data.sendTo(client, options, byReference);
    int columns = dataset.columns().size() + dataset.sparseFeatures();
    String verb = dataset.source() == null ? "uploaded" : "registered";
    display.say("%s %s: %d rows, %d columns".formatted(verb, data, dataset.rows(), columns));
    return dataset;
  }

  public String datasetId(DataArgument data) {
    return datasets.computeIfAbsent(data, _ -> send(data).id());
  }

  public String modelId(Path file) {
    StoredModel model = client.importModel(file);
    if (!Boolean.TRUE.equals(model.alreadyStored())) {
      models.add(model.id());
    }
    return model.id();
  }

  public static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  /** Passes on a reference to a stored model, and imports anything else as a file. */
  public String model(String given, Function<String, Path> fileOf) {
    return isStoredModel(given, fileOf) ? given : modelId(ReadFlags.existing(fileOf.apply(given)));
  }

  /** A file may have a name such as model@2.json, and then it is what is meant. */
  public static boolean isStoredModel(String given, Function<String, Path> fileOf) {
    return ModelReference.parse(given).isPresent() && !Files.exists(fileOf.apply(given));
  }

  /** Submits the spec that {@code spec} makes with {@link #datasetId} and {@link #modelId}. */
  public Job submit(Supplier<JobSpec> spec) {
    try {
      return client.submitJob(spec.get());
    } catch (ApiException | CommandException refusal) {
      datasets.values().forEach(client::deleteDataset);
      models.forEach(this::takeBack);
      throw refusal;
    }
  }

  private void takeBack(String model) {
    try {
      client.models().delete(model);
    } catch (ApiException e) {
      display.say("the imported model %s stays: %s".formatted(model, e.getMessage()));
    }
  }
}
