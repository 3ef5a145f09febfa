package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.StoredColumn;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.matrix.FeatureSource;
import dev.boostyard.engine.internal.matrix.StoredFeatures;
import dev.boostyard.engine.internal.support.Disk;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values of dense chunks, which are stored by feature already. Those on disk come back one
 * chunk of one feature at a time.
 */
final class DenseValues implements FeatureValues {
  private final Rows rows;

  /** By feature, a column of each chunk. */
  private final StoredColumn[][] columns;

  private final int[] counts;

  DenseValues(Rows rows, int features, ThreadPool threads) {
    this.rows = rows;
    this.columns = new StoredColumn[features][];
    this.counts = new int[features];
    threads.forEach(
        features,
        (feature, _) -> {
          columns[feature] =
              rows.chunks().stream()
                  .map(chunk -> column(chunk, feature))
                  .toArray(StoredColumn[]::new);
          counts[feature] = Arrays.stream(columns[feature]).mapToInt(StoredColumn::present).sum();
        });
  }

  private static StoredColumn column(FeatureSource chunk, int feature) {
    return chunk instanceof StoredFeatures stored
        ? stored.columns().get(feature)
        : StoredColumn.of(new Column.Numbers(((FeatureChunk.Dense) chunk).columns()[feature]));
  }

  @Override
  public int[] features() {
    return IntStream.range(0, counts.length).filter(feature -> counts[feature] > 0).toArray();
  }

  @Override
  public int count(int feature) {
    return counts[feature];
  }

  @Override
  public long largestCode(int feature) {
    long largest = 0;
    for (StoredColumn column : columns[feature]) {
      largest = Math.max(largest, largestCode(column.numbers()));
    }
    return largest;
  }

  private static long largestCode(float[] values) {
    float largest = 0;
    for (float value : values) { // Both tests are seldom true, and NaN passes neither.
      if (value < 0) {
        return FeatureValues.asCode(value);
      }
      if (value > largest) {
        largest = value;
      }
    }
    return FeatureValues.asCode(largest);
  }

  @Override
  public void copy(int feature, int[] keys, int @Nullable [] rowsOfKeys) {
    int size = 0;
    int offset = 0;
    for (StoredColumn column : columns[feature]) {
      size = copyPresent(column.numbers(), offset, keys, rowsOfKeys, size);
      offset += column.size();
    }
  }

  @Override
  public @Nullable ValueCounts countDistinct(int feature) {
    if (counts[feature] < 16 * ValueCounts.MOST_VALUES) {
      return null;
    }
    var distinct = new ValueCounts();
    for (StoredColumn column : columns[feature]) {
      if (column.isSmall()) {
        distinct.addSmall(column);
      } else if (!distinct.addAll(column.numbers())) {
        return null;
      }
    }
    return distinct.endSmall() ? distinct : null;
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
            StoredColumn values = column(range.chunk(), layout.features()[column]);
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

  /** As {@link #bin}, with only one chunk's bins of one column in the heap for each thread. */
  BinnedRows binTo(Disk disk, BinLayout layout, ThreadPool threads) {
    int size = rows.targets().rows();
    var regions = new Disk.Region[layout.columns()];
    threads.forEach(
        layout.columns(),
        (column, _) -> {
          var lookup = new BinLookup(layout, column);
          boolean isNarrow = BinnedRows.Dense.isNarrow(layout, column);
          regions[column] = disk.allocate((long) size * BinnedRows.Dense.bytesOf(layout, column));
          long written = 0;
          for (StoredColumn values : columns[layout.features()[column]]) {
            MemorySegment bins = binsOf(values, lookup, isNarrow);
            regions[column].write(written, bins);
            written += bins.byteSize();
          }
        });
    return new MappedRows(size, List.of(regions), disk);
  }

  private static MemorySegment binsOf(StoredColumn values, BinLookup lookup, boolean isNarrow) {
    if (isNarrow) {
      byte[] bins = new byte[values.size()];
      lookup.binAll(values, 0, bins.length, bins, 0);
      return MemorySegment.ofArray(bins);
    }
    char[] bins = new char[values.size()];
    lookup.binAll(values, 0, bins.length, bins, 0);
    return MemorySegment.ofArray(bins);
  }

  /** Every value is written, and a missing one then overwritten: a branch would be mispredicted. */
  static int copyPresent(
      float[] values, int firstRow, int[] keys, int @Nullable [] rows, int start) {
    int end = values.length;
    while (end > 0 && Float.isNaN(values[end - 1])) {
      end--;
    }
    int size = start;
    // Short calls let the JIT's code take over sooner.
    for (int from = 0, to; from < end; from = to) {
      to = from + Math.min(ExecutionContext.ROWS_PER_TASK, end - from);
      size = copyPresent(values, from, to, firstRow, keys, rows, size);
    }
    return size;
  }

  private static int copyPresent(
      float[] values,
      int from,
      int to,
      int firstRow,
      int[] keys,
      int @Nullable [] rows,
      int start) {
    int size = start;
    for (int row = from; row < to; row++) {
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
}
