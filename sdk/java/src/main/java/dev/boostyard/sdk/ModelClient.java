package dev.boostyard.sdk;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.PredictRequest;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** The team's stored models, and predictions from them. */
public final class ModelClient {
  private final Rest rest;

  ModelClient(Rest rest) {
    this.rest = rest;
  }

  /** Stores a JSON or UBJSON file that XGBoost saved. */
  public StoredModel importFile(Path file) {
    return rest.read(rest.upload("/models", file), StoredModel.class);
  }

  /** A model's job, dataset hash, parameters, metrics and importances. */
  public StoredModel get(String id) {
    return rest.read(rest.request(route(id)), StoredModel.class);
  }

  /** All models, newest first, without their importances. */
  public List<StoredModel> list() {
    return rest.list("/models", StoredModel.class);
  }

  public byte[] download(String id, ModelFileFormat format) {
    String formatName = format.name().toLowerCase(Locale.ROOT);
    return rest.send(rest.request(route(id) + "/file?format=" + formatName));
  }

  public void delete(String id) {
    rest.send(rest.request(route(id)).DELETE());
  }

  public PredictResponse predict(String id, PredictRequest request) {
    return rest.read(
        Rest.post(rest.request(route(id) + "/predict"), request), PredictResponse.class);
  }

  /** Writes a dataset's predictions as CSV, in its order, and returns the warnings. */
  public List<String> predictDataset(
      String id, String dataset, BatchOptions options, OutputStream csv) {
    List<Map.Entry<String, String>> query = Query.fieldsOf(options);
    query.add(Map.entry("dataset", dataset));
    String target = route(id) + "/batch-predict" + Query.of(query);
    return stream(rest.patientRequest(target).POST(BodyPublishers.noBody()).build(), csv);
  }

  /** Does the same for local files, which the service does not keep. */
  public List<String> predictFiles(
      String id, DataFiles files, ReadOptions reading, BatchOptions options, OutputStream csv) {
    List<Map.Entry<String, String>> query = Query.fieldsOf(options);
    query.addAll(reading.toMap().entrySet());
    return stream(files.post(rest, route(id) + "/batch-predict", query).build(), csv);
  }

  private List<String> stream(HttpRequest request, OutputStream csv) {
    HttpResponse<InputStream> response = answer(request);
    try (InputStream body = response.body()) {
      if (response.statusCode() != 200) {
        throw Rest.refusal(request, response.statusCode(), body.readAllBytes());
      }
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = body.read(buffer)) >= 0; ) {
        write(buffer, count, csv);
      }
    } catch (IOException e) {
      throw Thread.currentThread().isInterrupted()
          ? Rest.cancelled()
          : new BoostyardException("the predictions were broken off before their end", e);
    }
    String warnings = response.headers().firstValue(BatchOptions.WARNINGS_HEADER).orElse("[]");
    return List.of(ApiJson.mapper().readValue(warnings, String[].class));
  }

  private HttpResponse<InputStream> answer(HttpRequest request) {
    Future<HttpResponse<InputStream>> answer = rest.open(request, BodyHandlers.ofInputStream());
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw Rest.unreachable(request, e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      answer.cancel(true);
      throw Rest.cancelled();
    }
  }

  /** The caller's failure to write is not the service's to deliver. */
  private static void write(byte[] buffer, int count, OutputStream csv) {
    try {
      csv.write(buffer, 0, count);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String route(String id) {
    return "/models/" + Rest.escape(id);
  }
}
