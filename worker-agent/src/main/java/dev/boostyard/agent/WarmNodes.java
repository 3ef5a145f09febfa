package dev.boostyard.agent;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.agent.pipe.NextJob;
import dev.boostyard.protocol.v1.NodeId;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Keeps the processes of finished nodes for a while, since starting Java and compiling the engine
 * take longer than most jobs do. A process serves only its first job's team, and only after jobs
 * that succeeded.
 *
 * <p>The scheduler knows nothing of these processes, so they may hold only what memory the nodes at
 * work have not reserved.
 */
final class WarmNodes {
  static final String VARIABLE = "BOOSTYARD_KEEP_WARM_SECONDS";

  private static final int MOST_IDLE = 8;

  /** A process never gives memory back, and a job that takes more hardly notices a start. */
  private static final long MOST_HELD_BYTES = 1L << 30;

  /** Woken processes may hold this part of the agent's memory beyond their jobs' reservations. */
  private static final int SLACK_PART = 16;

  /** Processes of one kind can stand in for each other. */
  record Kind(String team, List<String> flags) {}

  record Node(Kind kind, Process process) {}

  /** Told apart by identity, as a process is idle many times. */
  private static final class Idle {
    final Node node;
    final long heldBytes;

    Idle(Node node, long heldBytes) {
      this.node = node;
      this.heldBytes = heldBytes;
    }
  }

  /** What a node at work has reserved, and what its process held when it was woken. */
  private record Use(long reservedBytes, long heldBytes) {
    long excessBytes() {
      return Math.max(0, heldBytes - reservedBytes);
    }
  }

  private final Duration patience;
  private final long memoryBytes;
  private final Map<NodeId, Use> atWork = new HashMap<>();
  private final List<Idle> idle = new ArrayList<>();

  WarmNodes(Duration patience, long memoryBytes) {
    this.patience = patience;
    this.memoryBytes = memoryBytes;
  }

  static WarmNodes fromEnvironment(long memoryBytes) {
    String seconds = System.getenv().getOrDefault(VARIABLE, "300");
    if (!seconds.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(VARIABLE + " must be a whole number, not " + seconds);
    }
    return new WarmNodes(Duration.ofSeconds(Long.parseLong(seconds)), memoryBytes);
  }

  boolean isOn() {
    return patience.isPositive();
  }

  /**
   * Hands the job to a waiting process: of the first kind that has any, the one that ran last. Call
   * {@link #reserve} next, whether or not one is found.
   */
  synchronized Optional<Node> wake(NodeId id, long reservedBytes, List<Kind> kinds, NextJob job) {
    long slack =
        memoryBytes / SLACK_PART - atWork.values().stream().mapToLong(Use::excessBytes).sum();
    for (Kind kind : kinds) {
      for (Idle each : List.copyOf(idle).reversed()) {
        var use = new Use(reservedBytes, each.heldBytes);
        if (each.node.kind().equals(kind) && use.excessBytes() <= slack && hand(job, each)) {
          atWork.put(id, use);
          return Optional.of(each.node);
        }
      }
    }
    return Optional.empty();
  }

  private boolean hand(NextJob job, Idle to) {
    idle.remove(to);
    try {
      job.write(to.node.process().getOutputStream());
      return true;
    } catch (IOException _) {
      end(to.node); // It died while it waited.
      return false;
    }
  }

  /** Keeps so much memory free of waiting processes, until {@link #release}. */
  synchronized void reserve(NodeId id, long bytes) {
    atWork.putIfAbsent(id, new Use(bytes, 0));
    makeRoom();
  }

  synchronized void release(NodeId id) {
    atWork.remove(id);
  }

  synchronized void keep(Node node, long heldBytes) {
    if (heldBytes > MOST_HELD_BYTES) {
      end(node);
      return;
    }
    var kept = new Idle(node, heldBytes);
    idle.add(kept);
    makeRoom();
    // Not on the common pool, which must stay free to tell of a process's exit.
    Thread.startVirtualThread(
        () -> {
          Uninterruptibles.sleepUninterruptibly(patience);
          retire(kept::equals);
        });
  }

  /** Ends the processes that have waited longest, until the rest fit. */
  private void makeRoom() {
    long used =
        atWork.values().stream()
            .mapToLong(use -> Math.max(use.reservedBytes(), use.heldBytes()))
            .sum();
    long spare = Math.max(0, memoryBytes - used);
    while (idle.size() > MOST_IDLE
        || idle.stream().mapToLong(each -> each.heldBytes).sum() > spare) {
      end(idle.removeFirst().node);
    }
  }

  void endAll() {
    retire(_ -> true);
  }

  private synchronized void retire(Predicate<Idle> which) {
    idle.stream().filter(which).forEach(each -> end(each.node));
    idle.removeIf(which);
  }

  private static void end(Node node) {
    node.process().destroyForcibly().onExit().join();
  }
}
