package dev.boostyard.service.models;

import com.google.common.primitives.Floats;
import com.google.common.primitives.Ints;
import dev.boostyard.api.Contributions;
import dev.boostyard.api.Outputs;
import dev.boostyard.api.PredictRequest;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Leaves;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Table;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.errors.ApiException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Answers a request for predictions. */
@Component
public class Predictions {
  /** The answer is built in memory. */
  private static final long MAX_VALUES = 2_000_000;

  // What the parts of an answer take in memory.
  private static final long ROW_BYTES = 72;
  private static final long VALUE_BYTES = 24;
  private static final long CONTRIBUTION_BYTES = 80;

  /** Rows times trees that take some tens of milliseconds, and so may run within a turn. */
  private static final long QUICK_WALKS = 2_000_000;

  private static final int EXPLANATION_WALKS = 100;

  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,14}");

  private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");

  private final PredictionMetrics metrics;

  Predictions(PredictionMetrics metrics) {
    this.metrics = metrics;
  }

  /**
   * {@code request} is asked for within the measured time, so that its refusals are counted too.
   */
  public PredictResponse answer(ServedModel served, Supplier<PredictRequest> request) {
    return metrics.measure(served, () -> admit(served, request.get()));
  }

  private PredictResponse admit(ServedModel served, PredictRequest request) {
    Model model = served.model();
    int rows = request.rows().size();
    if (rows == 0) {
      throw ApiException.invalid("rows is empty; give at least one");
    }
    Predictor predictor =
        served.predictor(request.waiveBaseMargin(), request.refuseUnseen(), request.rounds());
    long values =
        rows
            * ((long) model.outputs()
                    * (isSet(request.contributions()) ? model.featureCount() + 1 : 1)
                + (isSet(request.leafIndices()) ? predictor.trees() : 0));
    if (values > MAX_VALUES) {
      throw ApiException.tooLarge(
          "the answer would hold %d numbers, and may hold %d; send fewer rows at a time, or a file to batch-predict"
              .formatted(values, MAX_VALUES));
    }

    Work work = Work.current();
    work.reserve(answerBytes(model, request, values));
    if (isSet(request.contributions())) {
      work.reserve(predictor.explanationBytes(rows) * Math.min(rows, DatasetReaders.THREADS));
    }
    double walks =
        (double) rows
            * predictor.trees()
            * (isSet(request.contributions()) ? EXPLANATION_WALKS : 1);
    return walks <= QUICK_WALKS
        ? answer(served, predictor, request)
        : work.compute(() -> answer(served, predictor.threads(DatasetReaders.THREADS), request));
  }

  /** Each row repeats a label, and with contributions the features' names. */
  private static long answerBytes(Model model, PredictRequest request, long values) {
    long characters = model.classLabels().stream().mapToInt(String::length).max().orElse(0);
    if (isSet(request.contributions())) {
      characters += model.outputs() * model.featureNames().stream().mapToLong(String::length).sum();
    }
    return request.rows().size() * (ROW_BYTES * (isSet(request.margins()) ? 2 : 1) + characters)
        + values * (isSet(request.contributions()) ? CONTRIBUTION_BYTES : VALUE_BYTES);
  }

  private PredictResponse answer(ServedModel served, Predictor predictor, PredictRequest request) {
    Model model = served.model();
    List<String> warnings = new ArrayList<>();
    var rows = new JsonRows(request.rows(), model);
    Table table = rows.toTable(predictor, warnings);
    Prediction prediction;
    try {
      prediction = predictor.predict(table);
    } catch (BadCellException e) {
      throw rows.locate(e);
    }
    metrics.countValues(served, table, prediction.unseenCategories());
    warnings.addAll(prediction.warnings());
    return new PredictResponse(
        served.id(),
        served.name(),
        served.version(),
        outputs(prediction),
        labels(model, prediction),
        isSet(request.margins()) ? outputs(predictor.margins(table)) : null,
        isSet(request.leafIndices()) ? leaves(predictor.leaves(table)) : null,
        isSet(request.contributions()) ? contributions(model, predictor, table) : null,
        warnings);
  }

  public static boolean isSet(@Nullable Boolean flag) {
    return flag != null && flag;
  }

  private static List<Outputs> outputs(Prediction prediction) {
    return IntStream.range(0, prediction.rows())
        .mapToObj(row -> new Outputs(Floats.asList(prediction.values(row))))
        .toList();
  }

  private static @Nullable List<Object> labels(Model model, Prediction prediction) {
    if (model.classLabels().isEmpty()) {
      return null;
    }
    boolean integers = model.classLabels().stream().allMatch(INTEGER.asMatchPredicate());
    boolean booleans = model.classLabels().stream().allMatch(BOOLEAN.asMatchPredicate());
    return prediction.labels().stream()
        .<Object>map(
            label -> integers ? Long.valueOf(label) : booleans ? Boolean.valueOf(label) : label)
        .toList();
  }

  private static List<List<Integer>> leaves(Leaves leaves) {
    return IntStream.range(0, leaves.rows())
        .mapToObj(row -> Ints.asList(leaves.indices(row)))
        .toList();
  }

  private static List<List<Contributions>> contributions(
      Model model, Predictor predictor, Table table) {
    var shap = predictor.contributions(table);
    List<String> names =
        IntStream.range(0, model.featureCount())
            .mapToObj(feature -> model.feature(feature).name())
            .toList();
    List<List<Contributions>> rows = new ArrayList<>();
    for (int row = 0; row < shap.rows(); row++) {
      List<Contributions> outputs = new ArrayList<>();
      for (int output = 0; output < model.outputs(); output++) {
        float[] values = shap.values(row, output);
        Map<String, Float> byFeature = new LinkedHashMap<>();
        for (int feature = 0; feature < values.length; feature++) {
          byFeature.put(names.get(feature), values[feature]);
        }
        outputs.add(new Contributions(shap.bias(row, output), byFeature));
      }
      rows.add(outputs);
    }
    return rows;
  }
}
