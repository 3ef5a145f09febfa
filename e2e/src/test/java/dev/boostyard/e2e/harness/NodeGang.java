package dev.boostyard.e2e.harness;

import dev.boostyard.testing.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A gang of {@code boostyard node} processes, with no service. */
public final class NodeGang implements AutoCloseable {
  private final List<Running> ranks = new ArrayList<>();

  /** Starts the last rank first; {@code arguments} are those after {@code node}, by rank. */
  public NodeGang(Path folder, int size, IntFunction<List<?>> arguments) throws IOException {
    int port = Ports.free();
    for (int rank = size - 1; rank >= 0; rank--) {
      ranks.addFirst(
          Command.boostyard(folder, "node", arguments.apply(rank))
              .env("DMLC_NUM_WORKER", size)
              .env("DMLC_TASK_ID", rank)
              .env("DMLC_TRACKER_URI", "127.0.0.1")
              .env("DMLC_TRACKER_PORT", port)
              .env("BOOSTYARD_GANG_SECRET", "secret of " + port)
              .start());
    }
  }

  public Running rank(int rank) {
    return ranks.get(rank);
  }

  /** The outcomes in rank order. */
  public List<Outcome> await() {
    return ranks.stream().map(Running::await).toList();
  }

  @Override
  public void close() {
    ranks.forEach(Running::close);
  }
}
