package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.math.FloatKeys;

/**
 * Ranks the same queries round after round. A round moves few rows, so each query is sorted from
 * its last order. Threads may rank different queries at once.
 */
public final class Ranker {
  /** A longer query's rows could have far to move. */
  private static final int MOST_RESORTED = 128;

  private final float[] labels;
  private final int[] queries;

  /** Each query's rows in their last order, counted from its first. */
  private final byte[] lastOrder;

  /** {@code queries} says where each one's rows start, and where the last one's end. */
  public Ranker(float[] labels, int[] queries) {
    this.labels = labels;
    this.queries = queries;
    lastOrder = new byte[labels.length];
    for (int query = 0; query + 1 < queries.length; query++) {
      for (int row = queries[query]; row < queries[query + 1]; row++) {
        lastOrder[row] = (byte) (row - queries[query]);
      }
    }
  }

  /** What {@link Query#rank} gives. */
  public Query rank(int query, float[] scores) {
    int from = queries[query];
    int size = queries[query + 1] - from;
    if (size > MOST_RESORTED) {
      return Query.rank(labels, scores, from, from + size);
    }
    long[] entries = new long[size];
    for (int rank = 0; rank < size; rank++) {
      int row = lastOrder[from + rank];
      FloatKeys.insert(FloatKeys.pack(~FloatKeys.key(scores[from + row]), row), entries, rank);
    }
    var ranked = new Query(new int[size], new float[size], new float[size]);
    for (int rank = 0; rank < size; rank++) {
      int row = from + FloatKeys.positionOf(entries[rank]);
      lastOrder[from + rank] = (byte) (row - from);
      ranked.rows()[rank] = row;
      ranked.labels()[rank] = labels[row];
      ranked.scores()[rank] = scores[row];
    }
    return ranked;
  }
}
