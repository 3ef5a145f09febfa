package dev.boostyard.engine.internal.dataset;

import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * All rows of a set on every node, in an order that does not depend on the gang: the dataset's,
 * except that each query's rows follow its first.
 */
public final class GatheredSet {
  private final WholeSet whole;

  /** For each row here, its position in {@code whole}. */
  private final int[] order;

  private final Targets targets;

  /** All nodes make one together. The user is named in the error where rows may not be shared. */
  public GatheredSet(Targets own, ExecutionContext context, String user) {
    whole = new WholeSet(own, context, user);
    long[] keys = gatherSorted(sortKeys(own), context);
    long[] ids = gatherSorted(own.ids(), context);
    order = Arrays.stream(keys).mapToInt(FloatKeys::positionOf).toArray();
    float[] weights = own.weights();
    targets =
        new Targets(
            Arrays.stream(order).mapToLong(position -> ids[position]).toArray(),
            order.length,
            gather(own.labels()),
            context.anywhere(weights != null) ? inOrder(whole.gatherWeights(own)) : null,
            own.queries() == null ? null : queryStarts(keys));
  }

  public Targets targets() {
    return targets;
  }

  /** Turns this node's {@code [column][row]} into that of all rows. */
  public float[][] gather(float[][] own) {
    float[][] all = new float[own.length][];
    Arrays.setAll(all, column -> inOrder(whole.gather(own[column])));
    return all;
  }

  private float[] inOrder(float[] byPosition) {
    return Targets.select(new float[][] {byPosition}, order)[0];
  }

  /** Each row's position, after that of its query's first row. */
  private long[] sortKeys(Targets own) {
    int[] given = own.queries();
    int[] starts = given == null ? IntStream.rangeClosed(0, own.rows()).toArray() : given;
    long[] keys = new long[own.rows()];
    for (int query = 0; query + 1 < starts.length; query++) {
      for (int row = starts[query]; row < starts[query + 1]; row++) {
        keys[row] = FloatKeys.pack(whole.positionOf(starts[query]), whole.positionOf(row));
      }
    }
    return keys;
  }

  private static int[] queryStarts(long[] keys) {
    return IntStream.rangeClosed(0, keys.length)
        .filter(i -> i == keys.length || FloatKeys.keyOf(keys[i]) == FloatKeys.positionOf(keys[i]))
        .toArray();
  }

  private static long[] gatherSorted(long[] own, ExecutionContext context) {
    return context.gather(own).stream().flatMapToLong(Arrays::stream).sorted().toArray();
  }
}
