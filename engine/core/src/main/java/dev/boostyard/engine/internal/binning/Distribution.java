package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.math.FloatKeys;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * This node's values of one column.
 *
 * @param keys the values, ascending, as {@link FloatKeys}
 * @param cumulative for each, the fixed-point weight of the values up to and including it; null if
 *     each weighs {@code one}
 * @param size how much of both arrays is filled
 */
public record Distribution(int[] keys, long @Nullable [] cumulative, long one, int size) {
  /** Stands for "no such value"; it lies above every key. */
  static final long NO_KEY = Long.MAX_VALUE;

  /** The distribution of a value that every row has. */
  public static Distribution of(float[] values, Targets targets, FixedPoint scale) {
    return new Sorter(targets.weights(), scale)
        .sort(values.length, (keys, rows) -> DenseValues.copyPresent(values, 0, keys, rows, 0));
  }

  public long totalWeight() {
    return weightOfFirst(size);
  }

  long weightUpTo(int key) {
    return weightOfFirst(countUpTo(key));
  }

  /** The smallest key above the given one, or {@link #NO_KEY}. */
  long keyAfter(int key) {
    int count = countUpTo(key);
    return count == size ? NO_KEY : keys[count];
  }

  /** The first key whose cumulative weight exceeds the given one, which is below the total. */
  int keyExceeding(long weight) {
    if (cumulative == null) {
      return keys[(int) (weight / one)];
    }
    int found = Arrays.binarySearch(cumulative, 0, size, weight);
    return keys[found >= 0 ? found + 1 : -found - 1];
  }

  /** The smallest distinct keys, at most {@code limit} of them. */
  int[] smallest(int limit) {
    int[] smallest = new int[Math.min(limit, size)];
    int count = 0;
    for (int at = 0; at < size && count < limit; count++) {
      smallest[count] = keys[at++];
      at = at < size && keys[at] == smallest[count] ? countUpTo(keys[at]) : at;
    }
    return Arrays.copyOf(smallest, count);
  }

  private long weightOfFirst(int count) {
    return cumulative == null || count == 0 ? count * one : cumulative[count - 1];
  }

  private int countUpTo(int key) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (keys[middle] <= key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
