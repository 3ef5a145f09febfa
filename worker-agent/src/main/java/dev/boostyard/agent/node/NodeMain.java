package dev.boostyard.agent.node;

import dev.boostyard.agent.pipe.NextJob;
import dev.boostyard.node.EarlyWarmUp;
import dev.boostyard.node.VectorModule;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** The process that an agent starts for a node. Its first argument is the agent's socket file. */
public final class NodeMain {
  /** The second argument of a process that waits for another job after each that succeeds. */
  public static final String WARM = "warm-node";

  private NodeMain() {}

  public static void main(String[] arguments) throws IOException {
    EarlyWarmUp.start();
    VectorModule.load();
    boolean succeeded = NodeJob.run(new NextJob(arguments[0], System.getenv()));
    try {
      while (succeeded && arguments[1].equals(WARM)) {
        IO.println(NextJob.READY + peakHeapBytes());
        // Or the next job would take fresh pages, and deleted files would stay mapped.
        System.gc();
        succeeded = NodeJob.run(NextJob.read(System.in));
      }
    } catch (EOFException _) {
      // The agent is gone.
    }
    Runtime.getRuntime().halt(succeeded ? 0 : 1);
  }

  private static long peakHeapBytes() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getPeakUsage().getUsed())
        .sum();
  }
}
