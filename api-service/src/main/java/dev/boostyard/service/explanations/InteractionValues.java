package dev.boostyard.service.explanations;

import com.google.common.primitives.Floats;
import dev.boostyard.api.Interactions;
import dev.boostyard.api.InteractionsRequest;
import dev.boostyard.api.InteractionsResponse;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.JsonRows;
import dev.boostyard.service.models.ServedModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Answers a request for SHAP interaction values. */
final class InteractionValues {
  /** The answer is built in memory. */
  private static final long MOST_VALUES = 2_000_000;

  // What the parts of an answer take in memory.
  private static final long VALUE_BYTES = 32;
  private static final long LINE_BYTES = 200;

  private InteractionValues() {}

  static InteractionsResponse answer(ServedModel served, InteractionsRequest request) {
    Model model = served.model();
    int rows = request.rows().size();
    if (rows == 0) {
      throw ApiException.invalid("rows is empty; give at least one").about("rows");
    }
    long cells = (long) model.featureCount() * model.featureCount();
    long mostRows = MOST_VALUES / model.outputs() / (cells + 1);
    if (rows > mostRows) {
      throw ApiException.tooLarge(
          "an answer may hold %d numbers, which for this model is %d rows, and not %d; send fewer rows at a time, or download the model and run 'boostyard explain'"
              .formatted(MOST_VALUES, mostRows, rows));
    }
    int threads = Math.min(rows, DatasetReaders.THREADS);
    Predictor predictor =
        served
            .predictor(request.waiveBaseMargin(), request.refuseUnseen(), request.rounds())
            .threads(threads);
    long matrixBytes = cells * VALUE_BYTES + (model.featureCount() + 1) * LINE_BYTES;
    Work work = Work.current();
    work.reserve(
        matrixBytes * rows * model.outputs()
            + threads * (predictor.explanationBytes(1) + cells * Double.BYTES));
    return work.compute(() -> answer(served, predictor, new JsonRows(request.rows(), model)));
  }

  private static InteractionsResponse answer(
      ServedModel served, Predictor predictor, JsonRows rows) {
    Model model = served.model();
    List<String> warnings = new ArrayList<>();
    dev.boostyard.engine.Interactions found;
    try {
      found = predictor.interactions(rows.toTable(predictor, warnings));
    } catch (BadCellException e) {
      throw rows.locate(e);
    }
    warnings.addAll(found.warnings());
    List<List<Interactions>> byRow = new ArrayList<>();
    for (int row = 0; row < found.rows(); row++) {
      List<Interactions> byOutput = new ArrayList<>();
      for (int output = 0; output < model.outputs(); output++) {
        List<List<Float>> matrix =
            Arrays.stream(found.values(row, output)).map(Floats::asList).toList();
        byOutput.add(new Interactions(found.bias(row, output), matrix));
      }
      byRow.add(byOutput);
    }
    return new InteractionsResponse(
        served.id(),
        served.name(),
        served.version(),
        IntStream.range(0, model.featureCount()).mapToObj(i -> model.feature(i).name()).toList(),
        byRow,
        warnings);
  }
}
