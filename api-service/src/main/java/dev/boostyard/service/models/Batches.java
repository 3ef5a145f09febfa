package dev.boostyard.service.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.datasets.DatasetIndexes;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.datasets.Upload;
import dev.boostyard.store.datasets.DatasetEntity;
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
import java.util.List;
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

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final DatasetReaders readers;
  private final DatasetIndexes indexes;

  Batches(DatasetReaders readers, DatasetIndexes indexes) {
    this.indexes = indexes;
    this.readers = readers;
  }

  void send(BatchPrediction batch, Upload upload, ReadOptions given, HttpServletResponse response) {
    DataReader data = readers.of(upload, DatasetReaders.checked(given));

    Work.current().read(PATIENCE, () -> stream(batch, data, batch.scan(data), response));
  }

  void send(BatchPrediction batch, DatasetEntity dataset, HttpServletResponse response) {

    DataIndex index = indexes.of(dataset);
    DataReader data = readers.of(dataset);
    Work.current().read(PATIENCE, () -> stream(batch, data, batch.fit(data, index), response));
  }

  /** Refuses an output that is too wide, before any data is sent. */
  static BatchPrediction of(ServedModel served, BatchOptions options) {
    return new BatchPrediction(
        served.model(),
        _ ->
            served
                .predictor(options.waiveBaseMargin(), options.refuseUnseen(), options.rounds())
                .threads(DatasetReaders.THREADS),
        Extra.of(options.margins(), options.leafIndices(), options.contributions()),
        requireNonNullElse(options.keep(), List.of()));
  }

  private static List<String> stream(
      BatchPrediction batch, DataReader data, DataIndex index, HttpServletResponse response) {

    List<String> warnings = new ArrayList<>(batch.rehearse(data, index));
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
