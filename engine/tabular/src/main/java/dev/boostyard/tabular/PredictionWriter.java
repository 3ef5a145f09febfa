package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.Contributions;
import dev.boostyard.engine.Leaves;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.BatchPrediction.Extra;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.io.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes the predictions of one chunk after another. */
final class PredictionWriter {
  /** Adds a row's cells in some neighbouring columns. */
  private interface Columns {
    void add(int row, RowWriter.Cells line);
  }

  private final Model model;
  private final Predictor predictor;
  private final Set<Extra> extras;
  private final RowWriter out;

  PredictionWriter(Model model, Predictor predictor, Set<Extra> extras, RowWriter out) {
    this.model = model;
    this.predictor = predictor;
    this.extras = extras;
    this.out = out;
  }

  /** {@code kept} holds the text of each kept column. */
  Prediction write(Table chunk, List<List<String>> kept) {
    Prediction prediction = predictor.predict(chunk);
    List<Columns> columns = columns(chunk, kept, prediction);
    try {
      for (int next = 0; next < prediction.rows(); next++) {
        int row = next;
        out.write(line -> columns.forEach(cells -> cells.add(row, line)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return prediction;
  }

  /** A small file can describe a model of which a single line fills the heap. */
  static void checkWidth(Model model, int trees, Set<Extra> extras) {
    long columns = (extras.contains(Extra.MARGINS) ? 2L : 1L) * model.outputs();
    columns += extras.contains(Extra.LEAVES) ? trees : 0;
    long nameCharacters = 0;
    if (extras.contains(Extra.CONTRIBUTIONS)) {
      columns += model.outputs() * (model.featureCount() + 1L);
      nameCharacters =
          model.outputs() * model.featureNames().stream().mapToLong(String::length).sum();
    }
    if (columns > Limits.OUTPUT_COLUMNS || nameCharacters > Limits.OUTPUT_NAME_CHARACTERS) {
      throw PARAMETER.error(
          "the output would have %d columns, and may have %d, with %d characters of features' names; leave out contributions or leaf indices"
              .formatted(columns, Limits.OUTPUT_COLUMNS, Limits.OUTPUT_NAME_CHARACTERS));
    }
  }

  static List<OutputColumn> header(
      Model model, int trees, int predictedValues, Set<Extra> extras, List<String> keptNames) {
    List<OutputColumn> header = new ArrayList<>();
    keptNames.forEach(name -> header.add(new OutputColumn(name, OutputColumn.Type.TEXT)));
    header.addAll(OutputColumn.numbered("prediction", predictedValues));
    if (!model.classLabels().isEmpty()) {
      header.add(new OutputColumn("predicted_label", OutputColumn.Type.LABEL));
    }
    if (extras.contains(Extra.MARGINS)) {
      header.addAll(OutputColumn.numbered("margin", model.outputs()));
    }
    if (extras.contains(Extra.LEAVES)) {
      IntStream.range(0, trees)
          .forEach(tree -> header.add(new OutputColumn("leaf_" + tree, OutputColumn.Type.INTEGER)));
    }
    if (extras.contains(Extra.CONTRIBUTIONS)) {
      for (int output = 0; output < model.outputs(); output++) {
        String suffix = model.outputs() == 1 ? "" : "_" + output;
        for (int feature = 0; feature < model.featureCount(); feature++) {
          String name = "contribution" + suffix + "_" + model.feature(feature).name();
          header.add(new OutputColumn(name, OutputColumn.Type.FLOAT));
        }
        header.add(new OutputColumn("bias" + suffix, OutputColumn.Type.FLOAT));
      }
    }
    Set<String> seen = new HashSet<>();
    Set<String> kept = Set.copyOf(keptNames);
    for (OutputColumn column : header) {
      if (kept.contains(column.name()) && !seen.add(column.name())) {
        throw COLUMN.error("keep would give the output two columns " + Cells.quote(column.name()));
      }
    }
    return header;
  }

  private List<Columns> columns(Table chunk, List<List<String>> kept, Prediction prediction) {
    List<Columns> columns = new ArrayList<>();
    kept.forEach(cells -> columns.add((row, line) -> line.add(cells.get(row))));
    columns.add((row, line) -> addNumbers(prediction.values(row), line));
    if (!model.classLabels().isEmpty()) {
      List<String> labels = prediction.labels();
      columns.add((row, line) -> line.add(labels.get(row)));
    }
    if (extras.contains(Extra.MARGINS)) {
      Prediction margins = predictor.margins(chunk);
      columns.add((row, line) -> addNumbers(margins.values(row), line));
    }
    if (extras.contains(Extra.LEAVES)) {
      Leaves leaves = predictor.leaves(chunk);
      columns.add((row, line) -> IntStream.of(leaves.indices(row)).forEach(line::add));
    }
    if (extras.contains(Extra.CONTRIBUTIONS)) {
      Contributions contributions = predictor.contributions(chunk);
      columns.add(
          (row, line) -> {
            for (int output = 0; output < model.outputs(); output++) {
              addNumbers(contributions.values(row, output), line);
              line.add(contributions.bias(row, output));
            }
          });
    }
    return columns;
  }

  static void addNumbers(float[] values, RowWriter.Cells line) {
    for (float value : values) {
      line.add(value);
    }
  }
}
