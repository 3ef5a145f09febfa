package dev.boostyard.federated;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.UnsafeByteOperations;
import dev.boostyard.federated.secure.Uplink;
import dev.boostyard.federated.wire.DataType;
import dev.boostyard.federated.wire.ReduceOperation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Exchanges as calls of XGBoost's federated protocol, which the relay can read. A site uses it only
 * beneath a {@link dev.boostyard.federated.secure.SecureCollective}.
 */
public final class RelayCollective implements Uplink {
  /** A longer allreduce goes in pieces, so that any number of sites stays within the limits. */
  private static final int PIECE = 1 << 19;

  private final RelayLink link;
  private long sequence;
  private boolean hasLeft;

  /** Takes over the link. */
  public RelayCollective(RelayLink link) {
    this.link = link;
  }

  @Override
  public int rank() {
    return link.rank();
  }

  @Override
  public int size() {
    return link.size();
  }

  @Override
  public boolean mayMoveRows() {
    return false;
  }

  @Override
  public void allreduce(long[] values, int offset, int length, Reduction reduction) {
    var operation =
        new Operation.Allreduce(DataType.INT64, ReduceOperation.valueOf(reduction.name()));
    for (int done = 0; done < length; done += PIECE) {
      int count = Math.min(PIECE, length - done);
      exchange(operation, encode(values, offset + done, count))
          .asLongBuffer()
          .get(values, offset + done, count);
    }
  }

  @Override
  public ByteBuffer sum(byte[] words) {
    return exchange(new Operation.Allreduce(DataType.INT64, ReduceOperation.SUM), words);
  }

  @Override
  public long[] allgather(long[] values) {
    long[] all = new long[Math.multiplyExact(values.length, size())];
    exchange(new Operation.Allgather(), encode(values, 0, values.length)).asLongBuffer().get(all);
    return all;
  }

  /** The relay puts nothing between the messages, so each brings its own length. */
  @Override
  public List<byte[]> allgatherVariable(byte[] message) {
    ByteBuffer framed = ByteBuffer.allocate(Integer.BYTES + message.length).order(LITTLE_ENDIAN);
    ByteBuffer joined =
        exchange(new Operation.AllgatherV(), framed.putInt(message.length).put(message).array());
    List<byte[]> messages = new ArrayList<>();
    while (joined.hasRemaining()) {
      messages.add(new byte[joined.getInt()]);
      joined.get(messages.getLast());
    }
    return messages;
  }

  private static byte[] encode(long[] values, int offset, int length) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Math.multiplyExact(length, Long.BYTES)).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(values, offset, length);
    return bytes.array();
  }

  private ByteBuffer exchange(Operation operation, byte[] buffer) {
    var call = new Call(sequence++, rank(), operation, UnsafeByteOperations.unsafeWrap(buffer));
    return link.exchange(call).asReadOnlyByteBuffer().order(LITTLE_ENDIAN);
  }

  /** Ends the job's exchanges for every site. They learn which site failed, but not why. */
  public void abort() {
    leave(true);
  }

  @Override
  public void close() {
    leave(false);
  }

  private void leave(boolean failed) {
    try (link) {
      if (!hasLeft) {
        hasLeft = true;
        link.leave(failed);
      }
    }
  }
}
