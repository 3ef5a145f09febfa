package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.internal.support.ExecutionContext;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Shows every node a value of every row, in the dataset's order, for the few computations that
 * cannot be put as sums. It costs each node memory and traffic in proportion to the whole set.
 */
public final class WholeSet {
  private final ExecutionContext context;

  /** For each node and each of its rows, the row's position in the whole set. */
  private final int[][] positions;

  private final int size;

  /** The user is named in the error where rows may not leave their nodes. */
  public static void requireSharing(ExecutionContext context, String user) {
    if (!context.gang().mayMoveRows()) {
      throw PARAMETER.error(user + " needs values of single rows, which may not leave their nodes");
    }
  }

  public WholeSet(Targets targets, ExecutionContext context, String user) {
    requireSharing(context, user);
    this.context = context;
    List<long[]> ids = context.gather(targets.ids());
    long[] sorted = ids.stream().flatMapToLong(Arrays::stream).sorted().toArray();
    size = sorted.length;
    positions =
        ids.stream()
            .map(
                node ->
                    Arrays.stream(node).mapToInt(id -> Arrays.binarySearch(sorted, id)).toArray())
            .toArray(int[][]::new);
  }

  /** Where a row of this node stands in the whole set. */
  public int positionOf(int row) {
    return positions[context.gang().rank()][row];
  }

  /** Turns a value per row of this node into a value per row of the whole set. */
  public float[] gather(float[] local) {
    ByteBuffer message = ByteBuffer.allocate(Math.multiplyExact(local.length, Float.BYTES));
    message.asFloatBuffer().put(local);
    List<byte[]> received = context.gang().allgatherVariable(message.array());
    float[] values = new float[size];
    for (int node = 0; node < positions.length; node++) {
      FloatBuffer fromNode = ByteBuffer.wrap(received.get(node)).asFloatBuffer();
      for (int position : positions[node]) {
        values[position] = fromNode.get();
      }
    }
    return values;
  }

  /** The weights of the whole set. */
  public float[] gatherWeights(Targets targets) {
    float[] weights = new float[targets.rows()];
    for (int row = 0; row < weights.length; row++) {
      weights[row] = targets.weight(row);
    }
    return gather(weights);
  }
}
