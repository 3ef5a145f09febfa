package dev.boostyard.service.inference;

import dev.boostyard.api.Outputs;
import dev.boostyard.api.PredictRequest;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.ServedModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A model's inputs and outputs as tensors, and those as the rows that every prediction takes. */
final class ModelTensors {
  private static final String PREDICTIONS = "predictions";
  private static final String LABELS = "predicted_labels";
  private static final String MARGINS = "margins";

  /** A tensor in a model's metadata. A size of -1 is the number of rows. */
  record Description(String name, DataType datatype, List<Integer> shape) {}

  private final ServedModel served;
  private final Model model;

  ModelTensors(ServedModel served) {
    this.served = served;
    this.model = served.model();
  }

  /** In the order of a 2-D tensor's columns. Features without names are shown as that tensor. */
  List<Description> describeInputs() {
    if (model.featureNames().isEmpty()) {
      return List.of(new Description("input", DataType.FP32, List.of(-1, inputCount())));
    }
    Work.current().reserveAtLeast(inputCount() * 200L);
    return IntStream.range(0, inputCount())
        .mapToObj(this::inputName)
        .map(
            name ->
                new Description(
                    name, typeOf(served.signature().input(name).kind()), List.of(-1, 1)))
        .toList();
  }

  private static DataType typeOf(ValueKind kind) {
    return kind.goesWith(ValueKind.NUMBER) ? DataType.FP32 : DataType.BYTES;
  }

  List<Description> describeOutputs() {
    int predicted = model.objective().equals("multi:softmax") ? 1 : model.outputs();
    List<Description> outputs = new ArrayList<>();
    outputs.add(new Description(PREDICTIONS, DataType.FP32, List.of(-1, predicted)));
    if (!model.classLabels().isEmpty()) {
      outputs.add(new Description(LABELS, DataType.BYTES, List.of(-1, 1)));
    }
    outputs.add(new Description(MARGINS, DataType.FP32, List.of(-1, model.outputs())));
    return outputs;
  }

  private int inputCount() {
    return model.featureCount() + model.baseMarginColumns().size();
  }

  private String inputName(int position) {
    return position < model.featureCount()
        ? model.feature(position).name()
        : model.baseMarginColumns().get(position - model.featureCount());
  }

  /** Whether it is one tensor of all the features, whose own name means nothing. */
  boolean isByPosition(InferRequest request) {
    Tensor first = request.inputs().getFirst();
    return request.inputs().size() == 1
        && first.shape().size() == 2
        && (first.columns() > 1 || !model.featureNames().contains(first.name()));
  }

  PredictRequest toRows(InferRequest request) {
    List<String> known = describeOutputs().stream().map(Description::name).toList();
    for (String output : request.outputs().keySet()) {
      if (!known.contains(output)) {
        throw ApiException.invalid(
            "there is no output '%s'; the model has %s", output, String.join(", ", known));
      }
    }
    boolean waivesBaseMargin = request.isSet("waive_base_margin");
    return new PredictRequest(
        isByPosition(request)
            ? rowsOfMatrix(request.inputs().getFirst(), waivesBaseMargin)
            : rowsOfColumns(request.inputs()),
        request.outputs().containsKey(MARGINS),
        null,
        null,
        waivesBaseMargin,
        request.isSet("refuse_unseen"),
        Objects.toString(request.parameters().get("rounds"), null));
  }

  private List<Map<String, @Nullable Object>> rowsOfMatrix(
      Tensor matrix, boolean waivesBaseMargin) {
    int width = waivesBaseMargin ? model.featureCount() : inputCount();
    if (matrix.columns() != width) {
      throw ApiException.invalid(
          "input '%s' has %d columns, and the model takes %d; give them in the order of its"
              + " metadata, or a named tensor for each",
          matrix.name(), matrix.columns(), width);
    }
    List<String> names = IntStream.range(0, width).mapToObj(this::inputName).toList();
    return rows(matrix.rows(), names, (row, column) -> row * width + column, _ -> matrix);
  }

  private static List<Map<String, @Nullable Object>> rowsOfColumns(List<Tensor> columns) {
    int rows = columns.getFirst().rows();
    Set<String> names = new LinkedHashSet<>();
    for (Tensor column : columns) {
      if (column.rows() != rows || column.columns() != 1) {
        throw ApiException.invalid(
            "input '%s' has the shape %s; each column needs [%d] or [%d, 1]",
            column.name(), column.shape(), rows, rows);
      }
      if (!names.add(column.name())) {
        throw ApiException.invalid("two inputs are named '%s'", column.name());
      }
    }
    return rows(rows, List.copyOf(names), (row, _) -> row, columns::get);
  }

  /**
   * Gathers the cells.
   *
   * @param positionOf a row's and a column's place among the elements of the column's tensor
   */
  private static List<Map<String, @Nullable Object>> rows(
      int count, List<String> names, IntBinaryOperator positionOf, IntFunction<Tensor> tensorOf) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>(count);
    for (int row = 0; row < count; row++) {
      Map<String, @Nullable Object> cells = LinkedHashMap.newLinkedHashMap(names.size());
      for (int column = 0; column < names.size(); column++) {
        cells.put(
            names.get(column),
            tensorOf.apply(column).elements().get(positionOf.applyAsInt(row, column)));
      }
      rows.add(cells);
    }
    return rows;
  }

  /** Those that were asked for, or else all but the margins. */
  static List<Tensor> outputs(InferRequest request, PredictResponse answer) {
    Map<String, Tensor> all = new LinkedHashMap<>();
    all.put(PREDICTIONS, numbers(PREDICTIONS, answer.predictions()));
    if (answer.predictedLabels() != null) {
      List<String> labels = answer.predictedLabels().stream().map(String::valueOf).toList();
      all.put(LABELS, new Tensor(LABELS, DataType.BYTES, List.of(labels.size(), 1), labels));
    }
    if (answer.margins() != null) {
      all.put(MARGINS, numbers(MARGINS, answer.margins()));
    }
    return request.outputs().isEmpty()
        ? List.copyOf(all.values())
        : request.outputs().keySet().stream().map(all::get).toList();
  }

  private static Tensor numbers(String name, List<Outputs> rows) {
    return new Tensor(
        name,
        DataType.FP32,
        List.of(rows.size(), rows.getFirst().values().size()),
        rows.stream().flatMap(row -> row.values().stream()).toList());
  }
}
