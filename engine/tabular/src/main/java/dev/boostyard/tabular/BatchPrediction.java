package dev.boostyard.tabular;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.CellScanner;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.io.RowRange;
import dev.boostyard.tabular.internal.notes.Notes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Predicts a dataset as CSV or Parquet, in its order, in memory that does not grow with its rows.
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
    CONTRIBUTIONS;

    /** Those that are asked for; null counts as false. */
    public static Set<Extra> of(
        @Nullable Boolean margins, @Nullable Boolean leaves, @Nullable Boolean contributions) {
      Set<Extra> extras = EnumSet.noneOf(Extra.class);
      if (Boolean.TRUE.equals(margins)) {
        extras.add(MARGINS);
      }
      if (Boolean.TRUE.equals(leaves)) {
        extras.add(LEAVES);
      }
      if (Boolean.TRUE.equals(contributions)) {
        extras.add(CONTRIBUTIONS);
      }
      return extras;
    }
  }

  /** How many results are held at a time, unless one row has more. */
  private static final int VALUES_AT_A_TIME = 1 << 21;

  private final Model model;
  private final Predictor treeless;
  private final Predictor predictor;
  private final Set<Extra> extras;
  private final List<String> keep;

  /**
   * Describes the output.
   *
   * @param options sets threads, base margins and the like on the model's predictor
   * @param keep the columns that are copied to the output
   * @throws InvalidInputException if a line would have too many columns
   */
  public BatchPrediction(
      Model model, UnaryOperator<Predictor> options, Set<Extra> extras, List<String> keep) {
    this.model = model;

    this.predictor = options.apply(model.predictor());
    this.treeless = predictor.withoutTrees();
    this.extras = Set.copyOf(extras);
    this.keep = List.copyOf(keep);
    PredictionWriter.checkWidth(model, predictor.trees(), extras);
  }

  /** Scans the data, unless its first rows already show that a column is absent. */
  public DataIndex scan(DataReader data) {
    return data.scanFor(predictor, keep);
  }

  /**
   * Fits an earlier scan to the model's signature, which may take another. The methods below do so
   * each time that they are given one that is not.
   */
  public DataIndex fit(DataReader data, DataIndex index) {
    return data.fit(index, predictor);
  }

  /**
   * Checks an earlier scan as far as can be done without reading a row.
   *
   * @throws InvalidInputException if the rows cannot be predicted into this format
   */
  public void check(DataIndex scanned, OutputFormat format) {
    Optional<DataIndex> fitted =
        scanned.under(scanned.layout.options().expecting(predictor.signature(), true));
    if (fitted.isPresent()) {
      format.check(header(fitted.get()));
    } else if (scanned.layout.hasNames() && predictor.signature().headerless() == null) {
      // Another scan may read the cells differently, but finds the same columns.
      scanned.layout.checkKept(keep);
      scanned.layout.checkPresent(predictor.schemaToRead(scanned.schema()));
    }
  }

  /** What may bear on the scores, of an index from {@link #scan} or {@link #fit}. */
  public List<String> notes(DataIndex index) {
    return Notes.forPrediction(index.scanResult, predictor.schemaToRead(index.schema()));
  }

  /** Whether {@link #write} may stop at a cell although the scan has found no fault. */
  public boolean needsRehearsal(DataIndex index) {
    return predictor.mayRefuseFiniteRows()
        || index.schema().isSparse()
        || index.scanResult.stats().columns.stream().anyMatch(cells -> cells.values.hasInfinity);
  }

  /**
   * Reads all rows without walking a tree, to learn beforehand what {@link #write} will say.
   *
   * @return its warnings
   * @throws InvalidInputException where it would stop
   */
  public List<String> rehearse(DataReader data, DataIndex scanned) {
    DataIndex index = fit(data, scanned);
    List<OutputColumn> _ = header(index);

    return run(
        data, index, RowRange.ALL, List.of(), model.outputs(), (rows, _) -> treeless.margins(rows));
  }

  /** Writes CSV, with a header and a line for each row, and returns the warnings. */
  public List<String> write(DataReader data, DataIndex scanned, Writer out) {
    DataIndex index = fit(data, scanned);
    List<OutputColumn> header = header(index);
    try {
      return write(data, index, RowRange.ALL, header, new CsvRowWriter(header, out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same in any format. The stream stays open. */
  public List<String> write(
      DataReader data, DataIndex scanned, OutputFormat format, OutputStream out)
      throws IOException {
    DataIndex index = fit(data, scanned);
    List<OutputColumn> header = header(index);
    return write(data, index, RowRange.ALL, header, format.open(header, out));
  }

  /**
   * Writes the parts from one number up to another, in one pass over their rows. A part's bytes do
   * not depend on which others are written with it.
   *
   * @return the warnings of those rows
   */
  public List<String> writeParts(
      DataReader data, DataIndex scanned, int from, int to, OutputParts parts) throws IOException {
    DataIndex index = fit(data, scanned);
    List<OutputColumn> header = header(index);
    var rows = new RowRange(from * parts.rowsPerPart(), to * parts.rowsPerPart());
    try (var out = new PartsWriter(header, parts, from)) {
      return write(data, index, rows, header, out);
    }
  }

  private List<String> write(
      DataReader data, DataIndex index, RowRange rows, List<OutputColumn> header, RowWriter out)
      throws IOException {
    var writer = new PredictionWriter(model, predictor, extras, out);
    List<String> warnings = run(data, index, rows, keep, header.size(), writer::write);
    out.finish();
    return warnings;
  }

  private List<OutputColumn> header(DataIndex index) {
    Prediction nothing = predictNothing(index);
    index.layout.checkKept(keep);
    return PredictionWriter.header(model, predictor.trees(), nothing.outputs(), extras, keep);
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
      RowRange range,
      List<String> kept,
      int valuesPerRow,
      BiFunction<Table, List<List<String>>, Prediction> predict) {
    Schema wanted = predictor.schemaToRead(index.schema());
    int step = Math.max(1, VALUES_AT_A_TIME / Math.max(valuesPerRow, model.outputs()));
    Map<String, Long> unseenCells = new LinkedHashMap<>();
    DataReader.ChunkConsumer inSlices =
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
        };
    try {
      data.stream(range, index, wanted, kept, inSlices);
    } catch (BadCellException e) {
      throw data.locate(e, index);
    }

    List<String> warnings = new ArrayList<>(predictNothing(index).warnings());
    warnings.addAll(categoriesReadAsMissing(index));
    unseenCells.forEach(
        (feature, cells) ->
            warnings.add(
                "column %s has categories that the model does not know, taken as missing (rows: %d)"
                    .formatted(Cells.quote(feature), cells)));
    return warnings;
  }

  /** The signature never takes a known category for missing, but options may. */
  private List<String> categoriesReadAsMissing(DataIndex index) {
    ReadSettings options = index.layout.options();
    var cells = new CellScanner(options, Notation.assumed(options));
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
            .filter(category -> cells.scan(category) == CellKind.MISSING_WORD)
            .findFirst()
            .map(
                category ->
                    "column %s: the model knows the category %s, but here it is read as missing; leave missing and default_missing to the model"
                        .formatted(Cells.quote(name), Cells.quote(category)))
            .ifPresent(warnings::add);
      }
    }
    return warnings;
  }
}
