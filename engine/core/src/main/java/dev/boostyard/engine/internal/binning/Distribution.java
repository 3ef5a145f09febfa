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
 * @param size how much of both arrays is filled
 */
public record Distribution(int[] keys, long[] cumulative, int size) {
  /** Stands for "no such value"; it lies above every key. */
  static final long NO_KEY = Long.MAX_VALUE;

  static final Distribution EMPTY = new Distribution(new int[0], new long[0], 0);

  /** The distribution of a value that every row has. */
  public static Distribution of(float[] values, Targets targets, FixedPoint scale) {
    long[] entries = new long[values.length];
    Arrays.setAll(entries, row -> FloatKeys.pack(FloatKeys.key(values[row]), row));
    long[] sorted = FloatKeys.sort(entries, entries.length, new long[entries.length]);
    return EMPTY.refill(sorted, entries.length, targets, scale);
  }

  /**
   * Makes a distribution from sorted entries that pack a key and a row. It takes over this one's
   * arrays if they are of about the right length, as fresh memory costs more than filling it.
   */
  Distribution refill(long[] entries, int count, Targets targets, FixedPoint scale) {
    boolean fits = keys.length >= count && keys.length / 2 <= count;
    int[] newKeys = fits ? keys : new int[count];
    long[] newCumulative = fits ? cumulative : new long[count];
    long weight = 0;
    int run = 0;
    for (int i = 0; i < count; i++) {
      weight += scale.roundKeepingPositive(targets.weight(FloatKeys.positionOf(entries[i])));
      newKeys[run] = FloatKeys.keyOf(entries[i]);
      newCumulative[run] = weight;
      run += i + 1 == count || FloatKeys.keyOf(entries[i + 1]) != newKeys[run] ? 1 : 0;
    }
    return new Distribution(newKeys, newCumulative, run);
  }

  public long totalWeight() {
    return size == 0 ? 0 : cumulative[size - 1];
  }

  long weightUpTo(int key) {
    int count = countUpTo(key);
    return count == 0 ? 0 : cumulative[count - 1];
  }

  /** The smallest key above the given one, or {@link #NO_KEY}. */
  long keyAfter(int key) {
    int count = countUpTo(key);
    return count == size ? NO_KEY : keys[count];
  }

  /** The first key whose cumulative weight exceeds the given one, which is below the total. */
  int keyExceeding(long weight) {
    int found = Arrays.binarySearch(cumulative, 0, size, weight);
    return keys[found >= 0 ? found + 1 : -found - 1];
  }

  private int countUpTo(int key) {
    int found = Arrays.binarySearch(keys, 0, size, key);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
