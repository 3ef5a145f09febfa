package dev.boostyard.service.models;

import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.PredictRequest;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.Role;
import dev.boostyard.api.SampleOptions;
import dev.boostyard.api.ScoredSample;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.datasets.DataBody;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.datasets.Upload;
import dev.boostyard.service.datasets.Uploads;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.QueryRecord;
import dev.boostyard.tabular.BatchPrediction;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Predict from a model, online or in a batch. */
@RestController
@RequestMapping("/api/v1/models/{id}")
@Tag(name = "Predictions")
class PredictionController {
  private final Models models;
  private final Datasets datasets;
  private final Uploads uploads;
  private final Batches batches;
  private final Samples samples;
  private final Predictions predictions;

  PredictionController(
      Models models,
      Datasets datasets,
      Uploads uploads,
      Batches batches,
      Samples samples,
      Predictions predictions) {
    this.predictions = predictions;
    this.samples = samples;
    this.models = models;
    this.datasets = datasets;
    this.uploads = uploads;
    this.batches = batches;
  }

  /** Predicts rows. Columns match by name, and those that the model does not use are ignored. */
  @PostMapping("/predict")
  @Needs(Role.VIEWER)
  PredictResponse predict(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestBody PredictRequest request) {
    return predictions.answer(models.serve(caller, id), () -> request);
  }

  /** Scores a sample of a dataset. Its labels and values are given as the model reads them. */
  @GetMapping("/sample")
  ScoredSample scoreSample(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @QueryRecord SampleOptions options) {
    ServedModel model = models.serve(caller, id);
    if (options.dataset() == null) {
      throw ApiException.invalid("dataset needs a value").about("dataset");
    }
    return samples.score(model, datasets.find(caller, options.dataset()), options);
  }

  /**
   * Predicts a dataset, or else the files in the body, which are not kept.
   *
   * @param dataset a dataset's id
   * @param filename what errors call the body
   */
  @PostMapping("/batch-predict")
  @Needs(Role.VIEWER)
  @DataBody
  @ApiResponse(
      responseCode = "200",
      description = "a header and a line for each row, in order, sent as they are computed",
      headers = {
        @Header(
            name = BatchOptions.WARNINGS_HEADER,
            description = "a JSON list of warnings, such as for unseen categories",
            schema = @Schema(type = "string")),
        @Header(
            name = BatchOptions.MODEL_HEADER,
            description = "the model's id",
            schema = @Schema(type = "string")),
        @Header(
            name = BatchOptions.VERSION_HEADER,
            description = "the version that answered, such as churn@3, unless an id was given",
            schema = @Schema(type = "string"))
      },
      content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
  void batchPredict(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestParam(required = false) @Nullable String dataset,
      @RequestParam(required = false) @Nullable String filename,
      @QueryRecord BatchOptions options,
      @QueryRecord ReadOptions reading,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    ServedModel served = models.serve(caller, id);
    BatchPrediction batch = Batches.of(served, options);
    response.setHeader(BatchOptions.MODEL_HEADER, served.id());
    if (served.name() != null) {
      response.setHeader(BatchOptions.VERSION_HEADER, served.resolved().reference());
    }
    if (dataset == null) {
      var _ = DatasetReaders.checked(reading);
      try (Upload upload = uploads.receive(filename, request)) {
        batches.send(batch, upload, reading, response);
      }
    } else if (filename != null
        || !reading.toMap().isEmpty()
        || request.getInputStream().read() >= 0) {
      throw ApiException.invalid("with a dataset, give no body, filename or read option");
    } else {
      batches.send(batch, datasets.find(caller, dataset), response);
    }
  }
}
