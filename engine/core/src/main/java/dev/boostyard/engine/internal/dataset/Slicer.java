package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.Collective.Reduction.MIN;
import static dev.boostyard.engine.Collective.Reduction.SUM;

import dev.boostyard.engine.Collective;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Cuts the keys of all nodes into slices of about equal size. Equal keys share a slice. Nodes
 * exchange only counts and a few neighbours of the cuts, so it also serves federated sites.
 */
final class Slicer {
  private static final long NONE_ABOVE = Long.MAX_VALUE;
  private static final long NONE_BELOW = -1;

  private final long[] sorted;
  private final Collective gang;

  /** Keys are not negative. */
  Slicer(long[] keys, Collective gang) {
    this.sorted = keys.clone();
    this.gang = gang;
    Arrays.sort(sorted);
  }

  /** How many of the cuts {@code from} to {@code to - 1} a key reaches. */
  static int sliceOf(long key, long[] cuts, int from, int to) {
    int slice = 0;
    for (int cut = from; cut < to; cut++) {
      slice += key >= cuts[cut] ? 1 : 0;
    }
    return slice;
  }

  /** The keys that have these ranks, from 0, among those of all nodes. */
  long[] keysAt(long[] ranks) {
    long[] keys = new long[ranks.length];
    long[] counts = new long[ranks.length];
    for (long bit = Long.highestOneBit(below(NONE_ABOVE)); bit > 0; bit >>= 1) {
      for (int i = 0; i < ranks.length; i++) {
        counts[i] = countBelow(keys[i] | bit);
      }
      gang.allreduce(counts, SUM);
      for (int i = 0; i < ranks.length; i++) {
        keys[i] |= counts[i] <= ranks[i] ? bit : 0;
      }
    }
    return keys;
  }

  /** How many different keys there are, counting no further than {@code most}. */
  int distinct(int most) {
    int count = 0;
    for (long key = above(NONE_BELOW); key != NONE_ABOVE && count < most; key = above(key)) {
      count++;
    }
    return count;
  }

  /**
   * The first key of each slice but the first. However many rows share a key, no slice is empty, if
   * there are as many {@link #distinct} keys as slices.
   */
  long[] cuts(int slices, long rows) {
    long[] cuts = keysAt(LongStream.range(1, slices).map(i -> i * rows / slices).toArray());
    for (int i = 0; i < cuts.length; i++) {
      cuts[i] = Math.max(cuts[i], above(i == 0 ? above(NONE_BELOW) : cuts[i - 1]));
    }
    for (int i = cuts.length - 1; i >= 0; i--) {
      cuts[i] = Math.min(cuts[i], below(i == cuts.length - 1 ? NONE_ABOVE : cuts[i + 1]));
    }
    return cuts;
  }

  private long above(long key) {
    int next = key == NONE_ABOVE ? sorted.length : countBelow(key + 1);
    return gang.allreduce(next < sorted.length ? sorted[next] : NONE_ABOVE, MIN);
  }

  private long below(long key) {
    int count = countBelow(key);
    return gang.allreduce(count > 0 ? sorted[count - 1] : NONE_BELOW, MAX);
  }

  private int countBelow(long key) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
