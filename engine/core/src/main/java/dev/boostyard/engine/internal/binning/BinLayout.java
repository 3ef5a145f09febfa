package dev.boostyard.engine.internal.binning;

import java.util.Arrays;
import java.util.OptionalInt;

/**
 * The bins of every feature, the same on all nodes.
 *
 * <p>A <i>column</i> is a feature that has a value in some training row; the others take no room. A
 * histogram has one <i>slot</i> per bin, column after column. In dense data, a column with missing
 * values has one slot more, after its bins, so that loops over rows need no branch. Nothing reads
 * that slot: what is missing is what the bins lack of the total.
 *
 * @param features each column's feature, ascending
 * @param firstSlots where each column's slots start, and where the last one's end
 * @param bins how many bins each column has; a categorical one has one per code
 * @param cuts by slot: the exclusive upper end of a numeric bin
 */
public record BinLayout(
    int[] features, int[] firstSlots, int[] bins, boolean[] categorical, float[] cuts) {
  public int columns() {
    return features.length;
  }

  public int slots() {
    return firstSlots[features.length];
  }

  public int slotsOf(int column) {
    return firstSlots[column + 1] - firstSlots[column];
  }

  /** The threshold that sends bins up to and including {@code lastLeftBin} left; -1 sends none. */
  public float threshold(int column, int lastLeftBin) {
    return lastLeftBin < 0 ? Float.NEGATIVE_INFINITY : cuts[firstSlots[column] + lastLeftBin];
  }

  /** The inverse of {@link #threshold}; empty if this one lies within a bin. */
  public OptionalInt lastLeftBin(int column, float threshold) {
    if (threshold == Float.NEGATIVE_INFINITY) {
      return OptionalInt.of(-1);
    }
    int first = firstSlots[column];
    int slot = Arrays.binarySearch(cuts, first, first + bins[column], threshold);
    return slot < 0 ? OptionalInt.empty() : OptionalInt.of(slot - first);
  }

  /** A training value's bin; for NaN, the one after the last. */
  int binOf(int column, float value) {
    if (Float.isNaN(value)) {
      return bins[column];
    }
    if (categorical[column]) {
      return (int) value;
    }
    return search(cuts, firstSlots[column], bins[column], value) - firstSlots[column];
  }

  /**
   * Which of {@code count} slots from {@code first} holds a value. The search has no branches, as
   * random values would mispredict half of them.
   */
  static int search(float[] cuts, int first, int count, float value) {
    int slot = first;
    for (int size = count; size > 1; ) {
      int half = size >> 1;
      slot += half & -reaches(value, cuts[slot + half - 1]);
      size -= half;
    }
    return slot;
  }

  /** 1 if the value is at least the cut, else 0. Adding 0 turns -0 into 0. */
  static int reaches(float value, float cut) {
    return ~Float.floatToRawIntBits((value + 0f) - cut) >>> 31;
  }
}
