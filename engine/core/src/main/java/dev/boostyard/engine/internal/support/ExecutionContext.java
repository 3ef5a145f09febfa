package dev.boostyard.engine.internal.support;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.Collective.Reduction.SUM;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.Collective;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Who shares the work: the nodes of the gang, and this node's threads. */
public record ExecutionContext(Collective gang, ThreadPool threads) {
  /** Short enough to stay in cache, long enough to outweigh handing it out. */
  public static final int ROWS_PER_TASK = 8192;

  /** Runs a task over this node's rows, in parallel. */
  public void forRows(int rows, ThreadPool.RangeTask task) {
    threads.forEvenRanges(rows, ROWS_PER_TASK, task);
  }

  public long sum(long local) {
    return gang.allreduce(local, SUM);
  }

  public boolean anywhere(boolean local) {
    return gang.allreduce(local ? 1 : 0, MAX) == 1;
  }

  /**
   * The largest of values that are not negative, rounded down to a power of two, so that nodes
   * exchange only exponents. NaN counts as infinite.
   */
  public float largestPowerOfTwo(float local) {
    return Exponents.power(gang.allreduce(Exponents.below(local), MAX));
  }

  /** Every node's array, in rank order. */
  public List<long[]> gather(long[] local) {
    if (gang.size() == 1) {
      return List.of(local);
    }
    ByteBuffer message = ByteBuffer.allocate(Math.multiplyExact(local.length, Long.BYTES));
    message.asLongBuffer().put(local);
    List<long[]> arrays = new ArrayList<>();
    for (byte[] bytes : gang.allgatherVariable(message.array())) {
      long[] values = new long[bytes.length / Long.BYTES];
      ByteBuffer.wrap(bytes).asLongBuffer().get(values);
      arrays.add(values);
    }
    return arrays;
  }

  /** Every node's texts, in rank order. */
  public List<String> gather(Collection<String> local) {
    List<String> texts = new ArrayList<>();
    for (byte[] bytes : gang.allgatherVariable(encode(local))) {
      texts.addAll(decode(ByteBuffer.wrap(bytes)));
    }
    return texts;
  }

  /** A count, then each text after its length. */
  public static byte[] encode(Collection<String> texts) {
    List<byte[]> encoded = texts.stream().map(text -> text.getBytes(UTF_8)).toList();
    var buffer = ByteBuffer.allocate(4 + encoded.stream().mapToInt(text -> 4 + text.length).sum());
    buffer.putInt(encoded.size());
    encoded.forEach(text -> buffer.putInt(text.length).put(text));
    return buffer.array();
  }

  public static List<String> decode(ByteBuffer buffer) {
    List<String> texts = new ArrayList<>();
    for (int left = buffer.getInt(); left > 0; left--) {
      byte[] text = new byte[buffer.getInt()];
      buffer.get(text);
      texts.add(new String(text, UTF_8));
    }
    return texts;
  }
}
