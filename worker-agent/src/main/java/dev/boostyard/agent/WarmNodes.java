package dev.boostyard.agent;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.agent.pipe.NextJob;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Keeps the processes of finished nodes for a while, since starting Java and compiling the engine
 * take longer than most jobs do. A process serves only its first job's team, and only after jobs
 * that succeeded.
 */
final class WarmNodes {
  static final String VARIABLE = "BOOSTYARD_KEEP_WARM_SECONDS";

  private static final int MOST_IDLE = 8;

  /** A process never gives memory back, and a job that takes more hardly notices a start. */
  private static final long MOST_HELD_BYTES = 1L << 30;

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

  private final Duration patience;
  private final List<Idle> idle = new ArrayList<>();

  WarmNodes(Duration patience) {
    this.patience = patience;
  }

  static WarmNodes fromEnvironment() {
    String seconds = System.getenv().getOrDefault(VARIABLE, "300");
    if (!seconds.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(VARIABLE + " must be a whole number, not " + seconds);
    }
    return new WarmNodes(Duration.ofSeconds(Long.parseLong(seconds)));
  }

  boolean isOn() {
    return patience.isPositive();
  }

  /** Hands the job to a waiting process: of the first kind that has any, the one that ran last. */
  synchronized Optional<Node> wake(List<Kind> kinds, NextJob job) {
    for (Kind kind : kinds) {
      for (Idle each : List.copyOf(idle).reversed()) {
        if (each.node.kind().equals(kind)) {
          idle.remove(each);
          try {
            job.write(each.node.process().getOutputStream());
            return Optional.of(each.node);
          } catch (IOException _) {
            end(each.node); // It died while it waited.
          }
        }
      }
    }
    return Optional.empty();
  }

  synchronized void keep(Node node, long heldBytes) {
    if (heldBytes > MOST_HELD_BYTES) {
      end(node);
      return;
    }
    var kept = new Idle(node, heldBytes);
    idle.add(kept);
    if (idle.size() > MOST_IDLE) {
      end(idle.removeFirst().node);
    }
    // Not on the common pool, which must stay free to tell of a process's exit.
    Thread.startVirtualThread(
        () -> {
          Uninterruptibles.sleepUninterruptibly(patience);
          retire(kept::equals);
        });
  }

  /** Ends the processes that have waited longest, until the rest fit in so much memory. */
  synchronized void fitInto(long spareBytes) {
    while (!idle.isEmpty() && idle.stream().mapToLong(each -> each.heldBytes).sum() > spareBytes) {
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
