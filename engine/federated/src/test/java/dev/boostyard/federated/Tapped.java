package dev.boostyard.federated;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.boostyard.engine.Collective;
import dev.boostyard.federated.secure.Uplink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Keeps the reductions that pass through it, and lets a test alter what comes back. */
final class Tapped implements Uplink {
  final List<long[]> sent = new ArrayList<>();
  final List<long[]> received = new ArrayList<>();

  /** Gets the values and their count. */
  BiConsumer<long[], Integer> alterSum = (_, _) -> {};

  Consumer<List<byte[]>> alterGather = _ -> {};

  /** How many bytes to add to the end of a masked total, or to cut from it. */
  int extraBytes;

  private final Collective gang;

  Tapped(Collective gang) {
    this.gang = gang;
  }

  @Override
  public int rank() {
    return gang.rank();
  }

  @Override
  public int size() {
    return gang.size();
  }

  @Override
  public boolean mayMoveRows() {
    return gang.mayMoveRows();
  }

  @Override
  public void allreduce(long[] values, int offset, int length, Reduction reduction) {
    sent.add(Arrays.copyOfRange(values, offset, offset + length));
    gang.allreduce(values, offset, length, reduction);
    received.add(Arrays.copyOfRange(values, offset, offset + length));
    alterSum.accept(values, length);
  }

  @Override
  public ByteBuffer sum(byte[] words) {
    long[] values = new long[words.length / Long.BYTES];
    ByteBuffer.wrap(words).order(LITTLE_ENDIAN).asLongBuffer().get(values);
    allreduce(values, Reduction.SUM);
    ByteBuffer total = ByteBuffer.allocate(words.length).order(LITTLE_ENDIAN);
    total.asLongBuffer().put(values);
    return ByteBuffer.wrap(Arrays.copyOf(total.array(), words.length + extraBytes));
  }

  @Override
  public long[] allgather(long[] values) {
    return gang.allgather(values);
  }

  @Override
  public List<byte[]> allgatherVariable(byte[] message) {
    List<byte[]> messages = gang.allgatherVariable(message);
    alterGather.accept(messages);
    return messages;
  }

  @Override
  public void close() {
    gang.close();
  }
}
