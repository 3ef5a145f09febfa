package dev.boostyard.engine.internal.explain;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.Axis;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.predict.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Chooses the values of an axis from rows, as scikit-learn does. */
public final class AxisValues {
  private static final int MOST_POINTS = 1_000;
  private static final double LOW_QUANTILE = 0.05;
  private static final double HIGH_QUANTILE = 0.95;

  private AxisValues() {}

  /** See {@link dev.boostyard.engine.Predictor#axis}. */
  public static Axis choose(Batch batch, FeatureSet features, String name, int points) {
    int feature = Grid.position(features, name);
    if (points < 2 || points > MOST_POINTS) {
      throw PARAMETER.errorIn(
          "points", "points is %d; choose from 2 to %d".formatted(points, MOST_POINTS));
    }
    float[] sorted = sortedColumn(batch, feature);
    float[] distinct = distinct(sorted);
    Dictionary dictionary = features.dictionaries().get(feature);
    if (dictionary == null) {
      return Axis.numbers(name, distinct.length < points ? distinct : spaced(sorted, points));
    }
    if (dictionary.kind() == Dictionary.Kind.BARE_CODES) {
      return Axis.numbers(name, distinct);
    }
    @Nullable String[] categories = new String[distinct.length];
    for (int i = 0; i < categories.length; i++) {
      categories[i] = Float.isNaN(distinct[i]) ? null : dictionary.names().get((int) distinct[i]);
    }
    return Axis.categories(name, categories);
  }

  static void requireRows(Batch batch) {
    if (batch.rows() == 0) {
      throw DATA.error("partial dependence is a mean over rows, and there are none; give some");
    }
  }

  /** Missing values come last. */
  private static float[] sortedColumn(Batch batch, int feature) {
    requireRows(batch);
    float[] values = new float[batch.rows()];
    int next = 0;
    for (FeatureChunk chunk : batch.chunks()) {
      for (int row = 0; row < chunk.rows(); row++) {
        values[next++] = chunk.value(row, feature) + 0f; // −0 becomes 0.
      }
    }
    Arrays.sort(values);
    return values;
  }

  private static float[] distinct(float[] sorted) {
    float[] distinct = new float[sorted.length];
    int count = 0;
    for (float value : sorted) {
      if (count == 0 || Float.compare(value, distinct[count - 1]) != 0) {
        distinct[count++] = value;
      }
    }
    return Arrays.copyOf(distinct, count);
  }

  private static float[] spaced(float[] sorted, int points) {
    int present = sorted.length;
    while (Float.isNaN(sorted[present - 1])) {
      present--;
    }
    double low = quantile(sorted, present, LOW_QUANTILE);
    double high = quantile(sorted, present, HIGH_QUANTILE);
    if (low == high) {
      // Nine values in ten are the same, as in a column of mostly zeros. scikit-learn gives up.
      low = sorted[0];
      high = sorted[present - 1];
    }
    float[] values = new float[points];
    for (int i = 0; i < points; i++) {
      values[i] = (float) between(low, high, i / (points - 1.0));
    }
    return distinct(values);
  }

  private static double quantile(float[] sorted, int count, double quantile) {
    double position = quantile * (count - 1);
    int below = (int) position;
    return between(sorted[below], sorted[Math.min(below + 1, count - 1)], position - below);
  }

  private static double between(double low, double high, double fraction) {
    return fraction == 1 ? high : low + (high - low) * fraction;
  }
}
