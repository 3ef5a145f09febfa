package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of dense chunks, which are stored by feature already. */
final class DenseValues implements FeatureValues {
  private final Rows rows;
  private final int[] counts;

  DenseValues(Rows rows, int features, ThreadPool threads) {
    this.rows = rows;
    this.counts = new int[features];
    threads.forEach(
        features,
        (feature, _) -> {
          for (FeatureChunk chunk : rows.chunks()) {
            counts[feature] += countPresent(column(chunk, feature));
          }
        });
  }

  @Override
  public int count(int feature) {
    return counts[feature];
  }

  @Override
  public long largestCode(int feature) {
    long largest = 0;
    for (FeatureChunk chunk : rows.chunks()) {
      for (float value : column(chunk, feature)) {
        largest = Math.max(largest, FeatureValues.asCode(value)); // NaN counts as 0.
      }
    }
    return largest;
  }

  @Override
  public void copy(int feature, int[] keys, int @Nullable [] rowsOfKeys) {
    int size = 0;
    int offset = 0;
    for (FeatureChunk chunk : rows.chunks()) {
      size = copyPresent(column(chunk, feature), offset, keys, rowsOfKeys, size);
      offset += chunk.rows();
    }
  }

  @Override
  public @Nullable ValueCounts countDistinct(int feature) {
    if (counts[feature] < 16 * ValueCounts.MOST_VALUES) {
      return null;
    }
    var distinct = new ValueCounts();
    for (FeatureChunk chunk : rows.chunks()) {
      if (!distinct.addAll(column(chunk, feature))) {
        return null;
      }
    }
    return distinct;
  }

  @Override
  public BinnedRows bin(BinLayout layout, ThreadPool threads) {
    int size = rows.targets().rows();
    byte[][] narrow = new byte[layout.columns()][];
    char[][] wide = new char[layout.columns()][];
    BinLookup[] lookups = new BinLookup[layout.columns()];
    threads.forEach(
        layout.columns(),
        (column, _) -> {
          boolean isNarrow = BinnedRows.Dense.isNarrow(layout, column);
          narrow[column] = new byte[isNarrow ? size : 0];
          wide[column] = new char[isNarrow ? 0 : size];
          lookups[column] = new BinLookup(layout, column);
        });
    List<Rows.Range> ranges = rows.ranges();
    threads.forEach(
        ranges.size(),
        (index, _) -> {
          Rows.Range range = ranges.get(index);
          for (int column = 0; column < layout.columns(); column++) {
            float[] values = column(range.chunk(), layout.features()[column]);
            if (narrow[column].length > 0) {
              lookups[column].binAll(
                  values, range.from(), range.to(), narrow[column], range.offset());
            } else {
              lookups[column].binAll(
                  values, range.from(), range.to(), wide[column], range.offset());
            }
          }
        });
    return new BinnedRows.Dense(size, narrow, wide);
  }

  private static int countPresent(float[] values) {
    int count = 0;
    for (float value : values) {
      count += isPresent(value);
    }
    return count;
  }

  /** Every value is written, and a missing one then overwritten: a branch would be mispredicted. */
  static int copyPresent(
      float[] values, int firstRow, int[] keys, int @Nullable [] rows, int start) {
    int end = values.length;
    while (end > 0 && Float.isNaN(values[end - 1])) {
      end--;
    }
    int size = start;
    for (int row = 0; row < end; row++) {
      keys[size] = FloatKeys.key(values[row]);
      if (rows != null) {
        rows[size] = firstRow + row;
      }
      size += isPresent(values[row]);
    }
    return size;
  }

  /** 0 for NaN, else 1. */
  static int isPresent(float value) {
    int magnitude = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    return (magnitude - Float.floatToRawIntBits(Float.POSITIVE_INFINITY) - 1) >>> 31;
  }

  private static float[] column(FeatureChunk chunk, int feature) {
    return ((FeatureChunk.Dense) chunk).columns()[feature];
  }
}
