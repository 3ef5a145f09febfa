package dev.boostyard.engine;

import java.util.List;

/** A gang of one: every exchange returns what it was given. */
final class LoneCollective implements Collective {
  @Override
  public int rank() {
    return 0;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public void allreduce(long[] values, int offset, int length, Reduction reduction) {}

  @Override
  public long[] allgather(long[] values) {
    return values.clone();
  }

  @Override
  public List<byte[]> allgatherVariable(byte[] message) {
    return List.of(message);
  }

  @Override
  public void close() {}
}
