package dev.boostyard.tabular;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Predicts a dataset as CSV, in its order, in memory that does not grow with its rows.
 *
 * {@snippet :
 * var batch = new BatchPrediction(model, UnaryOperator.identity(), Set.of(), List.of("id"));
 * DataReader data = DataReader.of(Path.of("new.csv"));
 * List<String> warnings = batch.write(data, batch.scan(data), out);
 * }
 */
public final class BatchPrediction {
  /** What can be written beside the predictions. */
  public enum Extra {
    MARGINS,
    LEAVES,
    CONTRIBUTIONS
  }

  /** How many results are held at a time, unless one row has more. */
  private static final int VALUES_AT_A_TIME = 1 << 21;

  private final Model model;
  private final UnaryOperator<Predictor> options;
  private final Predictor predictor;
  private final Set<Extra> extras;
  private final List<String> keep;

  /**
   * Describes the output.
   *
   * @param options sets threads, base margins and the like on the model's predictor
   * @param keep the columns that are copied to the output
   */
  public BatchPrediction(
      Model model, UnaryOperator<Predictor> options, Set<Extra> extras, List<String> keep) {
    this.model = model;
    this.options = options;
    this.predictor = options.apply(model.predictor());
    this.extras = Set.copyOf(extras);
    this.keep = List.copyOf(keep);
  }

  /** Scans the data, unless its first rows already show that a column is absent. */
  public DataIndex scan(DataReader data) {
    return data.scanFor(predictor::schemaToRead, keep);
  }

  /** The index's notes, but for those about columns that the model does not use. */
  public List<String> notes(DataIndex index) {
    Set<String> unused = new HashSet<>(index.schema().names());
    predictor.schemaToRead(index.schema()).names().forEach(unused::remove);
    return index.notes().stream()
        .filter(note -> unused.stream().noneMatch(name -> note.contains("column '" + name + "'")))
        .toList();
  }

  /**
   * Reads all rows without walking a tree, to learn beforehand what {@link #write} will say.
   *
   * @return its warnings
   * @throws InvalidInputException where it would stop
   */
  public List<String> rehearse(DataReader data, DataIndex index) {
    List<String> _ = header(index);
    Predictor treeless = options.apply(model.firstRounds(0).predictor());
    return run(data, index, List.of(), model.outputs(), (rows, _) -> treeless.margins(rows));
  }

  /** Writes a header and a line for each row, and returns the warnings. */
  public List<String> write(DataReader data, DataIndex index, Writer out) {
    List<String> header = header(index);
    var writer = new PredictionWriter(model, predictor, extras, header, out);
    return run(data, index, keep, header.size(), writer::write);
  }

  private List<String> header(DataIndex index) {
    Prediction nothing = predictNothing(index);
    index.layout.checkKept(keep);
    return PredictionWriter.header(model, nothing.outputs(), extras, keep);
  }

  private Prediction predictNothing(DataIndex index) {
    Schema wanted = predictor.schemaToRead(index.schema());
    index.check(wanted);
    var noRows = new Table(wanted, List.of());
    if (extras.contains(Extra.CONTRIBUTIONS)) {
      var _ = predictor.contributions(noRows); // Some imported models have none.
    }
    return predictor.predict(noRows);
  }

  private List<String> run(
      DataReader data,
      DataIndex index,
      List<String> kept,
      int valuesPerRow,
      BiFunction<Table, List<List<String>>, Prediction> predict) {
    Schema wanted = predictor.schemaToRead(index.schema());
    int step = Math.max(1, VALUES_AT_A_TIME / Math.max(valuesPerRow, model.outputs()));
    Map<String, Long> unseenCells = new LinkedHashMap<>();
    data.stream(
        index,
        wanted,
        kept,
        (rows, texts) -> {
          Chunk chunk = rows.chunks().getFirst();
          for (int row = 0; row < chunk.rows(); row += step) {
            int from = row;
            int to = Math.min(from + step, chunk.rows());
            predict
                .apply(
                    new Table(wanted, List.of(Slices.of(chunk, from, to))),
                    texts.stream().map(cells -> cells.subList(from, to)).toList())
                .unseenCategories()
                .forEach((feature, cells) -> unseenCells.merge(feature, cells, Long::sum));
          }
        });

    List<String> warnings = new ArrayList<>(predictNothing(index).warnings());
    warnings.addAll(categoriesReadAsMissing(index));
    unseenCells.forEach(
        (feature, cells) ->
            warnings.add(
                "column %s has categories that the model does not know, taken as missing (rows: %d)"
                    .formatted(Cells.quote(feature), cells)));
    return warnings;
  }

  /** A model may know NA as North America, which no model file says in so many words. */
  private List<String> categoriesReadAsMissing(DataIndex index) {
    var cells = new CellReader(index.layout.options());
    Set<String> withMissingCells =
        index.columns().stream()
            .filter(column -> column.missingCount() > 0)
            .map(ColumnProfile::name)
            .collect(Collectors.toSet());
    List<String> warnings = new ArrayList<>();
    for (int feature = 0; feature < model.featureNames().size(); feature++) {
      String name = model.featureNames().get(feature);
      if (withMissingCells.contains(name)) {
        model.categories(feature).stream()
            .filter(category -> !category.isBlank() && cells.category(category) == null)
            .findFirst()
            .map(
                category ->
                    "column %s: the model knows the category %s, but here it is read as missing; set missing and default_missing as in training"
                        .formatted(Cells.quote(name), Cells.quote(category)))
            .ifPresent(warnings::add);
      }
    }
    return warnings;
  }
}
