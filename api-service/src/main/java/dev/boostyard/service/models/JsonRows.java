package dev.boostyard.service.models;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import com.google.common.primitives.Floats;
import com.google.common.primitives.Ints;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.RowReader;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of JSON as a table, read by the model's signature. */
public final class JsonRows {
  private static final Pattern NUMBERED = Pattern.compile("f(0|[1-9]\\d{0,8})");

  private final List<Map<String, @Nullable Object>> rows;
  private final Model model;
  private final Set<String> names = new LinkedHashSet<>();

  public JsonRows(List<Map<String, @Nullable Object>> rows, Model model) {
    this.rows = rows;
    this.model = model;
    rows.forEach(row -> names.addAll(row.keySet()));
  }

  /** Tells an engine's error by the row and the text of its cell. */
  public InvalidInputException locate(BadCellException error) {
    Object cell = rows.get((int) error.row()).get(error.column());
    InvalidInputException placed =
        error.at("rows[%d]".formatted(error.row()), cell == null ? "" : RowReader.quote(cell));
    return error.column().isEmpty()
        ? placed
        : error.kind().errorIn(error.column(), String.valueOf(placed.getMessage()));
  }

  public Table toTable(Predictor predictor, List<String> warnings) {
    var reader = new RowReader(predictor.signature(), warnings::add);
    if (!isSparse()) {
      Schema offered = Schema.dense(names.stream().map(Field::numeric).toList());
      return reader.read(predictor.schemaToRead(offered), rows.size(), this::cell);
    }
    warnings.add(
        "the model's features have no names, so those of f0 to f%d that a row leaves out count as missing"
            .formatted(model.featureCount() - 1));
    List<Field> baseMargins =
        model.baseMarginColumns().stream().filter(names::contains).map(Field::numeric).toList();
    List<Column> columns =
        reader
            .read(Schema.dense(baseMargins), rows.size(), this::cell)
            .chunks()
            .getFirst()
            .columns();
    return new Table(
        new Schema(baseMargins, model.featureCount()).withSignature(predictor.signature()),
        List.of(new Chunk(0, rows.size(), columns, sparseRows(reader))));
  }

  /** A model of LIBSVM data may have a million features, which nobody can list in each row. */
  private boolean isSparse() {
    return model.featureNames().isEmpty()
        && rows.stream().anyMatch(row -> features(row).count() < model.featureCount())
        && names.stream()
            .allMatch(
                name ->
                    NUMBERED.matcher(name).matches() || model.baseMarginColumns().contains(name));
  }

  /** The numbers of the model's features that a row has. */
  private IntStream features(Map<String, @Nullable Object> row) {
    return row.keySet().stream()
        .filter(NUMBERED.asMatchPredicate())
        .mapToInt(name -> Integer.parseInt(name.substring(1)))
        .filter(feature -> feature < model.featureCount());
  }

  private SparseRows sparseRows(RowReader reader) {
    int[] offsets = new int[rows.size() + 1];
    List<Integer> features = new ArrayList<>();
    List<Float> values = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      for (int feature : features(rows.get(row)).sorted().toArray()) {
        features.add(feature);
        values.add(reader.entry(row, "f" + feature, this::cell));
      }
      offsets[row + 1] = features.size();
    }
    return new SparseRows(offsets, Ints.toArray(features), Floats.toArray(values));
  }

  private @Nullable Object cell(int row, String name) {
    Object cell = rows.get(row).get(name);
    if (cell == null && !rows.get(row).containsKey(name)) {
      throw COLUMN.error(
          "rows[%d] has no '%s'; write null for a missing value".formatted(row, name));
    }
    if (cell instanceof List || cell instanceof Map) {
      throw DATA.error(
          "rows[%d].%s must be a number, a string, a boolean or null".formatted(row, name));
    }
    return cell;
  }
}
