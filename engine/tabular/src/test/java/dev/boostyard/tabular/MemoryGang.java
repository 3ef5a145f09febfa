package dev.boostyard.tabular;

import dev.boostyard.engine.Collective;
import dev.boostyard.testing.Gang;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Function;

/** Ranks as threads that exchange messages in memory. */
record MemoryGang(int rank, byte[][] messages, CyclicBarrier barrier) implements Collective {
  static <T> List<T> run(int size, Function<Collective, T> body) {
    byte[][] messages = new byte[size][];
    var barrier = new CyclicBarrier(size);
    return Gang.run(size, rank -> body.apply(new MemoryGang(rank, messages, barrier)));
  }

  @Override
  public int size() {
    return messages.length;
  }

  @Override
  public List<byte[]> allgatherVariable(byte[] message) {
    try {
      messages[rank] = message;
      barrier.await();
      List<byte[]> all = List.of(messages);
      barrier.await();
      return all;
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public long[] allgather(long[] values) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void allreduce(long[] values, int offset, int length, Reduction reduction) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
