package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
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
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes the predictions of one chunk after another as CSV. */
final class PredictionWriter {
  /** Adds a row's cells in some neighbouring columns. */
  private interface Columns {
    void add(int row, List<String> line);
  }

  private final Model model;
  private final Predictor predictor;
  private final Set<Extra> extras;
  private final CsvWriter csv;

  PredictionWriter(
      Model model, Predictor predictor, Set<Extra> extras, List<String> header, Writer out) {
    this.model = model;
    this.predictor = predictor;
    this.extras = extras;
    this.csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(1 << 16).build(out);
    csv.writeRecord(header.stream().map(SpreadsheetText::of).toList());
  }

  /** {@code kept} holds the text of each kept column. */
  Prediction write(Table chunk, List<List<String>> kept) {
    Prediction prediction = predictor.predict(chunk);
    List<Columns> columns = columns(chunk, kept, prediction);
    List<String> line = new ArrayList<>();
    for (int row = 0; row < prediction.rows(); row++) {
      line.clear();
      for (Columns cells : columns) {
        cells.add(row, line);
      }
      csv.writeRecord(line);
    }
    try {
      csv.flush();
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

  /** The names of the output's columns. */
  static List<String> header(
      Model model, int trees, int predictedValues, Set<Extra> extras, List<String> keptNames) {
    List<String> names = new ArrayList<>(keptNames);
    names.addAll(numbered("prediction", predictedValues));
    if (!model.classLabels().isEmpty()) {
      names.add("predicted_label");
    }
    if (extras.contains(Extra.MARGINS)) {
      names.addAll(numbered("margin", model.outputs()));
    }
    if (extras.contains(Extra.LEAVES)) {
      IntStream.range(0, trees).forEach(tree -> names.add("leaf_" + tree));
    }
    if (extras.contains(Extra.CONTRIBUTIONS)) {
      for (int output = 0; output < model.outputs(); output++) {
        String suffix = model.outputs() == 1 ? "" : "_" + output;
        for (int feature = 0; feature < model.featureCount(); feature++) {
          names.add("contribution" + suffix + "_" + model.feature(feature).name());
        }
        names.add("bias" + suffix);
      }
    }
    Set<String> seen = new HashSet<>();
    Set<String> kept = Set.copyOf(keptNames);
    for (String name : names) {
      if (kept.contains(name) && !seen.add(name)) {
        throw COLUMN.error("keep would give the output two columns " + Cells.quote(name));
      }
    }
    return names;
  }

  private static List<String> numbered(String name, int count) {
    return count == 1
        ? List.of(name)
        : IntStream.range(0, count).mapToObj(k -> name + "_" + k).toList();
  }

  private List<Columns> columns(Table chunk, List<List<String>> kept, Prediction prediction) {
    List<Columns> columns = new ArrayList<>();
    kept.forEach(cells -> columns.add((row, line) -> line.add(SpreadsheetText.of(cells.get(row)))));
    columns.add((row, line) -> addNumbers(prediction.values(row), line));
    if (!model.classLabels().isEmpty()) {
      List<String> labels = prediction.labels();
      columns.add((row, line) -> line.add(SpreadsheetText.of(labels.get(row))));
    }
    if (extras.contains(Extra.MARGINS)) {
      Prediction margins = predictor.margins(chunk);
      columns.add((row, line) -> addNumbers(margins.values(row), line));
    }
    if (extras.contains(Extra.LEAVES)) {
      Leaves leaves = predictor.leaves(chunk);
      columns.add(
          (row, line) ->
              IntStream.of(leaves.indices(row)).forEach(id -> line.add(String.valueOf(id))));
    }
    if (extras.contains(Extra.CONTRIBUTIONS)) {
      Contributions contributions = predictor.contributions(chunk);
      columns.add(
          (row, line) -> {
            for (int output = 0; output < model.outputs(); output++) {
              addNumbers(contributions.values(row, output), line);
              line.add(Float.toString(contributions.bias(row, output)));
            }
          });
    }
    return columns;
  }

  private static void addNumbers(float[] values, List<String> line) {
    for (float value : values) {
      line.add(Float.toString(value));
    }
  }
}
