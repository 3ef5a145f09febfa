package dev.boostyard.engine.internal.explain;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.Axis;
import dev.boostyard.engine.Excerpt;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Spelling;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.matrix.FeatureEncoder;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.matrix.MissingMarkers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Every combination of the values of one axis or two, encoded as a model's features. */
public final class Grid {
  private static final Pattern NUMBERED = Pattern.compile("f(0|[1-9]\\d{0,8})");

  /** Points times outputs. */
  private static final int MOST_AVERAGES = 1_000_000;

  /** By axis. */
  private final int[] features;

  private final float[][] values;

  public Grid(List<Axis> axes, FeatureSet known, Signature signature, int outputs) {
    if (axes.isEmpty() || axes.size() > 2) {
      throw invalid("the grid has %d features; give one or two".formatted(axes.size()));
    }
    features = axes.stream().mapToInt(axis -> position(known, axis.feature())).toArray();
    if (features.length == 2 && features[0] == features[1]) {
      throw invalid("the grid has '%s' twice; give it once".formatted(axes.getFirst().feature()));
    }
    long points = axes.stream().mapToLong(Axis::size).reduce(1, Math::multiplyExact);
    if (points > MOST_AVERAGES / outputs) {
      throw invalid(
          "the grid has %d points, and for this model may have %d; give fewer values"
              .formatted(points, MOST_AVERAGES / outputs));
    }
    values = new float[features.length][];
    Arrays.setAll(values, i -> encode(axes.get(i), known, features[i], signature));
  }

  /** The position of the feature with this name. */
  public static int position(FeatureSet features, String name) {
    int position = features.names().indexOf(name);
    if (features.names().isEmpty() && NUMBERED.matcher(name).matches()) {
      position = Integer.parseInt(name.substring(1));
    }
    if (position < 0 || position >= features.count()) {
      String hint =
          features.names().isEmpty()
              ? "; choose from f0 to f%d".formatted(features.count() - 1)
              : Spelling.hint(name, features.names());
      throw COLUMN.errorIn(
          "grid", "the model has no feature '%s'%s".formatted(Excerpt.of(name), hint));
    }
    return position;
  }

  /** Reads the values as it would a table's column. */
  private static float[] encode(Axis axis, FeatureSet known, int feature, Signature signature) {
    String name = axis.feature();
    if (axis.size() == 0) {
      throw invalid("the grid has no values for '%s'; give at least one".formatted(name));
    }
    Dictionary dictionary = known.dictionaries().get(feature);
    var alone =
        new FeatureSet(1, List.of(name), dictionary == null ? Map.of() : Map.of(0, dictionary));
    Table table =
        MissingMarkers.apply(signature, Table.builder().column(name, axis.values()).build());
    var encoder = new FeatureEncoder(alone, table.schema());
    FeatureChunk chunk = encoder.encode(table.chunks().getFirst());
    if (dictionary != null && !encoder.unseen().isEmpty()) {
      String category = encoder.unseen().getFirst().example();
      throw invalid(
          "the grid gives '%s' the category '%s', which the model was not trained on%s"
              .formatted(name, Excerpt.of(category), Spelling.hint(category, dictionary.names())));
    }
    float[] values = new float[chunk.rows()];
    for (int i = 0; i < values.length; i++) {
      values[i] = chunk.value(i, 0);
      if (Float.isInfinite(values[i])) {
        throw invalid(
            "the grid gives '%s' the value %s%s"
                .formatted(name, values[i], FeatureEncoder.MUST_BE_FINITE));
      }
    }
    return values;
  }

  private static InvalidInputException invalid(String message) {
    return PARAMETER.errorIn("grid", message);
  }

  int points() {
    return values.length == 1 ? values[0].length : values[0].length * values[1].length;
  }

  /** The same rows, with this point's values in place of their own. */
  FeatureChunk apply(int point, FeatureChunk chunk) {
    FeatureChunk changed = chunk;
    int rest = point;
    for (int axis = values.length - 1; axis >= 0; axis--) {
      float value = values[axis][rest % values[axis].length];
      rest /= values[axis].length;
      changed =
          switch (changed) {
            case FeatureChunk.Dense dense -> with(dense, features[axis], value);
            case FeatureChunk.Sparse(SparseRows rows) -> with(rows, features[axis], value);
          };
    }
    return changed;
  }

  private static FeatureChunk with(FeatureChunk.Dense chunk, int feature, float value) {
    float[][] columns = chunk.columns().clone();
    columns[feature] = new float[chunk.rows()];
    Arrays.fill(columns[feature], value);
    return new FeatureChunk.Dense(chunk.rows(), columns);
  }

  private static FeatureChunk with(SparseRows rows, int feature, float value) {
    int[] offsets = new int[rows.rows() + 1];
    int[] features = new int[rows.features().length + rows.rows()];
    float[] values = new float[features.length];
    int count = 0;
    for (int row = 0; row < rows.rows(); row++) {
      int entry = rows.offsets()[row];
      int end = rows.offsets()[row + 1];
      for (; entry < end && rows.features()[entry] < feature; entry++) {
        features[count] = rows.features()[entry];
        values[count++] = rows.values()[entry];
      }
      features[count] = feature;
      values[count++] = value;
      for (; entry < end; entry++) {
        if (rows.features()[entry] != feature) {
          features[count] = rows.features()[entry];
          values[count++] = rows.values()[entry];
        }
      }
      offsets[row + 1] = count;
    }
    return new FeatureChunk.Sparse(
        new SparseRows(offsets, Arrays.copyOf(features, count), Arrays.copyOf(values, count)));
  }
}
