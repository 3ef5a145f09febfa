package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import java.util.Arrays;

/**
 * One thread's copy of a few rows, as integer keys that a split can test without a branch.
 *
 * <p>A number's key sorts as the number does, and a missing one is the lowest or highest key of
 * all, according to its column. A category's key is its code plus {@link #FIRST_CATEGORY}.
 */
public final class Tile {
  /** The capacity of the tiles that prediction uses. */
  static final int ROWS = 64;

  /** The key of a negative code, which goes left at every split. */
  static final int NO_CATEGORY = 0;

  public static final int MISSING_CATEGORY = 1;
  public static final int FIRST_CATEGORY = 2;

  /** As {@code keys[column * capacity + row]}. */
  public final int[] keys;

  /** Where each row stands in the current tree. */
  final int[] nodes;

  /** The rows that may not have reached a leaf. */
  final int[] moving;

  private final TileColumns columns;
  private final int capacity;
  private int first;
  private int rows;

  public Tile(TileColumns columns, int capacity) {
    this.columns = columns;
    this.capacity = capacity;
    keys = new int[Math.max(1, columns.count()) * capacity];
    nodes = new int[capacity];
    moving = new int[capacity];
  }

  public int rows() {
    return rows;
  }

  /** Takes the next rows. A tile serves one chunk all its life. */
  public void load(FeatureChunk chunk, int from, int count) {
    switch (chunk) {
      case FeatureChunk.Dense dense -> {
        for (int column = 0; column < columns.count(); column++) {
          loadColumn(column, dense.columns()[columns.feature(column)], from, count);
        }
      }
      case FeatureChunk.Sparse sparse -> {
        for (int column = 0; rows == 0 && column < columns.count(); column++) {
          Arrays.fill(
              keys,
              column * capacity,
              (column + 1) * capacity,
              key(columns.reading(column), Float.NaN));
        }
        // Erasing the last rows' entries is far cheaper than clearing every column again.
        spread(sparse.entries(), first, rows, true);
        spread(sparse.entries(), from, count, false);
      }
    }
    first = from;
    rows = count;
  }

  private void loadColumn(int column, float[] values, int from, int count) {
    int reading = columns.reading(column);
    int start = column * capacity;
    for (int row = 0; row < count; row++) {
      keys[start + row] = key(reading, values[from + row]);
    }
  }

  private void spread(SparseRows entries, int from, int count, boolean erase) {
    for (int row = 0; row < count; row++) {
      int end = entries.offsets()[from + row + 1];
      for (int entry = entries.offsets()[from + row]; entry < end; entry++) {
        int feature = entries.features()[entry];
        float value = erase ? Float.NaN : entries.values()[entry];
        int column = columns.firstFrom(feature);
        for (; column < columns.count() && columns.feature(column) == feature; column++) {
          keys[column * capacity + row] = key(columns.reading(column), value);
        }
      }
    }
  }

  private static int key(int reading, float value) {
    if (reading == TileColumns.CATEGORY) {
      if (Float.isNaN(value)) {
        return MISSING_CATEGORY;
      }
      return value < 0 ? NO_CATEGORY : Math.min((int) value, 1 << 30) + FIRST_CATEGORY;
    }
    int missingKey = Integer.MIN_VALUE - reading; // Wraps to the highest for MISSING_RIGHT.
    int isNaN = missingMask(value);
    return (numberKey(value) & ~isNaN) | (missingKey & isNaN);
  }

  /** All bits for NaN, else none. */
  static int missingMask(float value) {
    return (0x7f800000 - (Float.floatToRawIntBits(value) & Integer.MAX_VALUE)) >> 31;
  }

  /** A float's sign and magnitude in two's complement, which also makes −0 equal to 0. */
  public static int numberKey(float value) {
    int bits = Float.floatToRawIntBits(value);
    int sign = bits >> 31;
    return ((bits & Integer.MAX_VALUE) ^ sign) - sign;
  }
}
