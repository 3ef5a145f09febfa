package dev.boostyard.service.models;

import static dev.boostyard.service.models.Predictions.isSet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.datasets.ReadingSlots;
import dev.boostyard.service.datasets.Upload;
import dev.boostyard.store.DatasetEntity;
import dev.boostyard.tabular.BatchPrediction;
import dev.boostyard.tabular.BatchPrediction.Extra;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.ObjectWriter;

/** Streams predictions as CSV. All rows are checked first, so a refusal is a whole problem. */
@Component
class Batches {
  /** Proxies refuse much more. */
  private static final int LONGEST_HEADER = 3_000;

  private static final ObjectWriter ASCII_JSON =
      ApiJson.mapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  private final ReadingSlots slots = new ReadingSlots(Duration.ofMinutes(10));
  private final DatasetReaders readers;

  Batches(DatasetReaders readers) {
    this.readers = readers;
  }

  void send(
      ServedModel model,
      Upload upload,
      ReadOptions given,
      BatchOptions options,
      HttpServletResponse response) {
    Map<String, String> reading = new HashMap<>(model.missing());
    reading.putAll(given.toMap());
    DataReader data = readers.of(upload, dev.boostyard.tabular.ReadOptions.of(reading));
    BatchPrediction batch = batch(model, options);
    slots.run(() -> stream(batch, data, batch.scan(data), List.of(), response));
  }

  void send(
      ServedModel model,
      DatasetEntity dataset,
      BatchOptions options,
      HttpServletResponse response) {
    DataIndex index = readers.indexOf(dataset);
    DataReader data = readers.of(dataset);
    Map<String, String> reading = dataset.description().readOptions().toMap();
    List<String> differences =
        model.missing().entrySet().stream()
            .filter(option -> !option.getValue().equals(reading.get(option.getKey())))
            .map("the model's training data was read with %s, but this dataset was not"::formatted)
            .toList();
    slots.run(() -> stream(batch(model, options), data, index, differences, response));
  }

  private static BatchPrediction batch(ServedModel served, BatchOptions options) {
    Set<Extra> extras = EnumSet.noneOf(Extra.class);
    if (isSet(options.margins())) {
      extras.add(Extra.MARGINS);
    }
    if (isSet(options.leafIndices())) {
      extras.add(Extra.LEAVES);
    }
    if (isSet(options.contributions())) {
      extras.add(Extra.CONTRIBUTIONS);
    }
    return new BatchPrediction(
        served.model(),
        predictor ->
            Predictions.configure(predictor, options.waiveBaseMargin(), options.refuseUnseen())
                .threads(DatasetReaders.THREADS),
        extras,
        requireNonNullElse(options.keep(), List.of()));
  }

  private static List<String> stream(
      BatchPrediction batch,
      DataReader data,
      DataIndex index,
      List<String> earlierWarnings,
      HttpServletResponse response) {
    List<String> warnings = new ArrayList<>(earlierWarnings);
    warnings.addAll(batch.rehearse(data, index));
    warnings.addAll(batch.notes(index));
    response.setHeader(BatchOptions.WARNINGS_HEADER, header(warnings));
    response.setContentType("text/csv;charset=UTF-8");
    try {
      return batch.write(data, index, new OutputStreamWriter(response.getOutputStream(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String header(List<String> warnings) {
    List<String> told = new ArrayList<>();
    int length = 0;
    for (String warning : warnings) {
      length += ASCII_JSON.writeValueAsString(warning).length() + 1;
      if (length > LONGEST_HEADER) {
        told.add("%d more warnings are left out".formatted(warnings.size() - told.size()));
        break;
      }
      told.add(warning);
    }
    return ASCII_JSON.writeValueAsString(told);
  }
}
