package dev.boostyard.service.models;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import com.google.common.primitives.Floats;
import com.google.common.primitives.Ints;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.CellReader;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows of JSON as a table. A string means what it would mean in a file. */
final class JsonRows {
  private static final Pattern NUMBERED = Pattern.compile("f(0|[1-9]\\d{0,8})");

  private final List<Map<String, @Nullable Object>> rows;
  private final Model model;
  private final CellReader cells;
  private final Set<String> names = new LinkedHashSet<>();

  JsonRows(List<Map<String, @Nullable Object>> rows, ServedModel served) {
    this.rows = rows;
    model = served.model();
    cells = new CellReader(served.cells());
    rows.forEach(row -> names.addAll(row.keySet()));
  }

  Table toTable(Predictor predictor, List<String> warnings) {
    Table.Builder table = Table.builder();
    if (isSparse()) {
      warnings.add(
          "the model's features have no names, so those of f0 to f%d that a row leaves out count as missing"
              .formatted(model.featureCount() - 1));
      model.baseMarginColumns().stream()
          .filter(names::contains)
          .forEach(name -> table.column(name, numbers(name)));
      return table.sparse(model.featureCount(), sparseRows()).build();
    }
    for (Field field :
        predictor
            .schemaToRead(Schema.dense(names.stream().map(Field::numeric).toList()))
            .fields()) {
      table.column(
          field.name(),
          field.type() == ColumnType.NUMERIC ? numbers(field.name()) : categories(field.name()));
    }
    return table.build();
  }

  /** A model of LIBSVM data may have a million features, which nobody can list in each row. */
  private boolean isSparse() {
    return model.featureNames().isEmpty()
        && rows.stream()
            .anyMatch(
                row ->
                    row.keySet().stream().filter(name -> featureNumber(name) >= 0).count()
                        < model.featureCount())
        && names.stream()
            .allMatch(
                name ->
                    NUMBERED.matcher(name).matches() || model.baseMarginColumns().contains(name));
  }

  private int featureNumber(String name) {
    int number = NUMBERED.matcher(name).matches() ? Integer.parseInt(name.substring(1)) : -1;
    return number < model.featureCount() ? number : -1;
  }

  private SparseRows sparseRows() {
    int[] offsets = new int[rows.size() + 1];
    List<Integer> features = new ArrayList<>();
    List<Float> values = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      for (int feature :
          rows.get(row).keySet().stream()
              .mapToInt(name -> featureNumber(name))
              .filter(number -> number >= 0)
              .sorted()
              .toArray()) {
        features.add(feature);
        values.add(number(row, "f" + feature));
      }
      offsets[row + 1] = features.size();
    }
    return new SparseRows(offsets, Ints.toArray(features), Floats.toArray(values));
  }

  private Column numbers(String name) {
    float[] values = new float[rows.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = number(row, name);
    }
    return new Column.Numbers(values);
  }

  private float number(int row, String name) {
    return switch (cell(row, name)) {
      case null -> Float.NaN;
      case Number number -> cells.number(number.doubleValue());
      case Object text -> {
        try {
          yield cells.number(name, text.toString());
        } catch (InvalidInputException e) {
          throw e.kind().error("rows[%d]: %s".formatted(row, e.getMessage()), e);
        }
      }
    };
  }

  private Column categories(String name) {
    @Nullable String[] values = new String[rows.size()];
    for (int row = 0; row < values.length; row++) {
      Object cell = cell(row, name);
      values[row] = cell == null ? null : category(name, cell.toString());
    }
    return Column.Categories.of(values);
  }

  /** To an imported model that knows NA as a category, it is no spelling of missing. */
  private @Nullable String category(String name, String text) {
    String category = cells.category(text);
    if (category != null) {
      return category;
    }
    int feature = model.featureNames().indexOf(name);
    return feature >= 0 && model.categories(feature).contains(text) ? text : null;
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
