package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.math.FloatKeys;
import java.util.Arrays;

/**
 * This node's values of one column.
 *
 * @param keys the distinct values, ascending, as {@link FloatKeys}
 * @param cumulative for each, the fixed-point weight of the rows up to and including it
 */
public record Distribution(int[] keys, long[] cumulative) {
  /** Stands for "no such value"; it lies above every key. */
  static final long NO_KEY = Long.MAX_VALUE;

  /** The distribution of a value that every row has. */
  public static Distribution of(float[] values, Targets targets, FixedPoint scale) {
    long[] entries = new long[values.length];
    Arrays.setAll(entries, row -> FloatKeys.pack(FloatKeys.key(values[row]), row));
    return ofSorted(
        FloatKeys.sort(entries, entries.length, new long[entries.length]),
        entries.length,
        targets,
        scale);
  }

  /** From sorted entries that pack a key and a row. */
  static Distribution ofSorted(long[] entries, int size, Targets targets, FixedPoint scale) {
    int distinct = 0;
    for (int i = 0; i < size; i++) {
      distinct += endsRun(entries, i, size) ? 1 : 0;
    }
    int[] keys = new int[distinct];
    long[] cumulative = new long[distinct];
    long weight = 0;
    for (int i = 0, run = 0; i < size; i++) {
      weight += scale.roundKeepingPositive(targets.weight(FloatKeys.positionOf(entries[i])));
      keys[run] = FloatKeys.keyOf(entries[i]);
      cumulative[run] = weight;
      run += endsRun(entries, i, size) ? 1 : 0;
    }
    return new Distribution(keys, cumulative);
  }

  private static boolean endsRun(long[] entries, int i, int size) {
    return i + 1 == size || FloatKeys.keyOf(entries[i]) != FloatKeys.keyOf(entries[i + 1]);
  }

  public long totalWeight() {
    return keys.length == 0 ? 0 : cumulative[keys.length - 1];
  }

  long weightUpTo(int key) {
    int count = countUpTo(key);
    return count == 0 ? 0 : cumulative[count - 1];
  }

  /** The smallest key above the given one, or {@link #NO_KEY}. */
  long keyAfter(int key) {
    int count = countUpTo(key);
    return count == keys.length ? NO_KEY : keys[count];
  }

  /** The first key whose cumulative weight exceeds the given one, which is below the total. */
  int keyExceeding(long weight) {
    int found = Arrays.binarySearch(cumulative, weight);
    return keys[found >= 0 ? found + 1 : -found - 1];
  }

  private int countUpTo(int key) {
    int found = Arrays.binarySearch(keys, key);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
