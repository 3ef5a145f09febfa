package dev.boostyard.sdk;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.ImportOptions;
import dev.boostyard.api.InteractionsRequest;
import dev.boostyard.api.InteractionsResponse;
import dev.boostyard.api.ModelQuery;
import dev.boostyard.api.PartialDependenceRequest;
import dev.boostyard.api.PartialDependenceResponse;
import dev.boostyard.api.PredictRequest;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import java.io.OutputStream;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The team's stored models, and predictions from them. Wherever an id goes, so do {@code churn@3},
 * {@code churn@champion} and {@code churn@latest}.
 */
public final class ModelClient {
  private final Rest rest;

  ModelClient(Rest rest) {
    this.rest = rest;
  }

  /** Stores a JSON or UBJSON file that XGBoost saved. Bytes that the team has give that model. */
  public StoredModel importFile(Path file) {
    return importFile(file, new ImportOptions(null, null));
  }

  /** The same, and registers the model or makes it temporary. */
  public StoredModel importFile(Path file, ImportOptions options) {
    return rest.create(() -> rest.upload("/models" + Query.of(options), file), StoredModel.class);
  }

  /** A model's job, dataset hash, parameters, metrics and importances. */
  public StoredModel get(String id) {
    return rest.get(route(id), StoredModel.class);
  }

  /** All models, newest first, without their importances. */
  public List<StoredModel> list() {
    return rest.list("/models", StoredModel.class);
  }

  /** The models that a search finds, without their importances. */
  public List<StoredModel> list(ModelQuery query) {
    return rest.list("/models" + Query.of(query), StoredModel.class);
  }

  public byte[] download(String id, ModelFileFormat format) {
    return rest.getBytes(route(id) + "/file" + format.query());
  }

  /** Saves a model: as JSON if the name ends in {@code .json}, and otherwise as UBJSON. */
  public void download(String id, Path file) {
    Downloads.toFile(rest, route(id) + "/file" + ModelFileFormat.of(file).query(), file);
  }

  public void delete(String id) {
    rest.delete(route(id));
  }

  public PredictResponse predict(String id, PredictRequest request) {
    return rest.postRepeatably(route(id) + "/predict", request, PredictResponse.class);
  }

  /** Each row's SHAP interaction values. */
  public InteractionsResponse interactions(String id, InteractionsRequest request) {
    return rest.postRepeatably(route(id) + "/interactions", request, InteractionsResponse.class);
  }

  /** The mean prediction of some rows, for each value of one feature or two. */
  public PartialDependenceResponse partialDependence(String id, PartialDependenceRequest request) {
    String target = route(id) + "/partial-dependence";
    return rest.retries()
        .repeatable(
            () ->
                rest.read(
                    Rest.post(rest.patientRequest(target), request),
                    PartialDependenceResponse.class));
  }

  /** Writes a dataset's predictions as CSV, in its order, and returns the warnings. */
  public List<String> predictDataset(
      String id, String dataset, BatchOptions options, OutputStream csv) {
    List<Map.Entry<String, String>> query = Query.fieldsOf(options);
    query.add(Map.entry("dataset", dataset));
    String target = route(id) + "/batch-predict" + Query.of(query);
    return stream(() -> Rest.post(rest.patientRequest(target), null), csv);
  }

  /** Does the same for local files, which the service does not keep. */
  public List<String> predictFiles(
      String id, DataFiles files, ReadOptions reading, BatchOptions options, OutputStream csv) {
    List<Map.Entry<String, String>> query = Query.fieldsOf(options);
    query.addAll(reading.toMap().entrySet());
    return stream(() -> files.post(rest, route(id) + "/batch-predict", query), csv);
  }

  /** What has been written cannot be taken back, so this is not repeated. */
  private List<String> stream(Supplier<HttpRequest.Builder> request, OutputStream csv) {
    HttpHeaders headers =
        rest.retries().unrepeatable(() -> Downloads.toStream(rest, request.get().build(), csv));
    String warnings = headers.firstValue(BatchOptions.WARNINGS_HEADER).orElse("[]");
    return List.of(ApiJson.mapper().readValue(warnings, String[].class));
  }

  private static String route(String id) {
    return "/models/" + Rest.escape(id);
  }
}
