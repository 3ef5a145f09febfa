package dev.boostyard.engine.internal.predict;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.internal.matrix.FeatureBlock;
import java.util.Arrays;

/**
 * One thread's copy of a few rows, as integer keys that a split can test without a branch.
 *
 * <p>A number's key sorts as the number does, and a missing one is the lowest or highest key of
 * all, according to its slot. A category's key is its code plus {@link #FIRST_CATEGORY}.
 */
final class Tile {
  static final int ROWS = 64;

  /** The key of a negative code, which goes left at every split. */
  static final int NO_CATEGORY = 0;

  static final int MISSING_CATEGORY = 1;
  static final int FIRST_CATEGORY = 2;

  /** As {@code keys[slot * ROWS + row]}. */
  final int[] keys;

  /** Where each row stands in the current tree. */
  final int[] nodes = new int[ROWS];

  /** The rows that may not have reached a leaf. */
  final int[] moving = new int[ROWS];

  private final Slots slots;
  private int first;
  private int rows;

  Tile(Slots slots) {
    this.slots = slots;
    keys = new int[Math.max(1, slots.count()) * ROWS];
  }

  int rows() {
    return rows;
  }

  /** Takes the next rows. A tile serves one block all its life. */
  void load(FeatureBlock block, int from, int count) {
    switch (block) {
      case FeatureBlock.Dense dense -> {
        for (int slot = 0; slot < slots.count(); slot++) {
          loadColumn(slot, dense.columns()[slots.feature(slot)], from, count);
        }
      }
      case FeatureBlock.Sparse sparse -> {
        for (int slot = 0; rows == 0 && slot < slots.count(); slot++) {
          Arrays.fill(keys, slot * ROWS, (slot + 1) * ROWS, key(slots.reading(slot), Float.NaN));
        }
        // Erasing the last rows' entries is far cheaper than clearing every slot again.
        spread(sparse.entries(), first, rows, true);
        spread(sparse.entries(), from, count, false);
      }
    }
    first = from;
    rows = count;
  }

  private void loadColumn(int slot, float[] column, int from, int count) {
    int reading = slots.reading(slot);
    int start = slot * ROWS;
    for (int row = 0; row < count; row++) {
      keys[start + row] = key(reading, column[from + row]);
    }
  }

  private void spread(SparseRows entries, int from, int count, boolean erase) {
    for (int row = 0; row < count; row++) {
      int end = entries.offsets()[from + row + 1];
      for (int entry = entries.offsets()[from + row]; entry < end; entry++) {
        int feature = entries.features()[entry];
        float value = erase ? Float.NaN : entries.values()[entry];
        int slot = slots.firstFrom(feature);
        for (; slot < slots.count() && slots.feature(slot) == feature; slot++) {
          keys[slot * ROWS + row] = key(slots.reading(slot), value);
        }
      }
    }
  }

  private static int key(int reading, float value) {
    if (reading == Slots.CATEGORY) {
      if (Float.isNaN(value)) {
        return MISSING_CATEGORY;
      }
      return value < 0 ? NO_CATEGORY : Math.min((int) value, 1 << 30) + FIRST_CATEGORY;
    }
    int missingKey = Integer.MIN_VALUE - reading; // Wraps to the highest for MISSING_RIGHT.
    int isNaN = (0x7f800000 - (Float.floatToRawIntBits(value) & Integer.MAX_VALUE)) >> 31;
    return (numberKey(value) & ~isNaN) | (missingKey & isNaN);
  }

  /** A float's sign and magnitude in two's complement, which also makes −0 equal to 0. */
  static int numberKey(float value) {
    int bits = Float.floatToRawIntBits(value);
    int sign = bits >> 31;
    return ((bits & Integer.MAX_VALUE) ^ sign) - sign;
  }
}
