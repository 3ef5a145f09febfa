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
 * Keeps the processes of small jobs for a while, since starting one takes longer than such a job. A
 * process serves only its first job's team, and only after jobs that succeeded.
 */
final class WarmNodes {
  static final String VARIABLE = "BOOSTYARD_KEEP_WARM_SECONDS";
  private static final int MOST_IDLE = 8;

  /** Processes of one kind can stand in for each other. */
  record Kind(String team, List<String> flags) {}

  /** Told apart by identity, as a process is idle many times. */
  private static final class Idle {
    final Kind kind;
    final Process process;

    Idle(Kind kind, Process process) {
      this.kind = kind;
      this.process = process;
    }
  }

  private final Duration patience;
  private final List<Idle> idle = new ArrayList<>();

  WarmNodes(Duration patience) {
    this.patience = patience;
  }

  static WarmNodes fromEnvironment() {
    String seconds = System.getenv().getOrDefault(VARIABLE, "30");
    if (!seconds.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(VARIABLE + " must be a whole number, not " + seconds);
    }
    return new WarmNodes(Duration.ofSeconds(Long.parseLong(seconds)));
  }

  boolean isOn() {
    return patience.isPositive();
  }

  /** Hands the job to the process of this kind that ran last, if one is waiting. */
  synchronized Optional<Process> wake(Kind kind, NextJob job) {
    for (Idle each : List.copyOf(idle).reversed()) {
      if (each.kind.equals(kind)) {
        idle.remove(each);
        try {
          job.write(each.process.getOutputStream());
          return Optional.of(each.process);
        } catch (IOException _) {
          end(each.process); // It died while it waited.
        }
      }
    }
    return Optional.empty();
  }

  synchronized void keep(Kind kind, Process process) {
    var kept = new Idle(kind, process);
    idle.add(kept);
    if (idle.size() > MOST_IDLE) {
      end(idle.removeFirst().process);
    }
    // Not on the common pool, which must stay free to tell of a process's exit.
    Thread.startVirtualThread(
        () -> {
          Uninterruptibles.sleepUninterruptibly(patience);
          retire(kept::equals);
        });
  }

  /** Ends every waiting process. No job has reserved their memory, so a large one may need it. */
  void endAll() {
    retire(_ -> true);
  }

  private synchronized void retire(Predicate<Idle> which) {
    idle.stream().filter(which).forEach(each -> end(each.process));
    idle.removeIf(which);
  }

  private static void end(Process process) {
    process.destroyForcibly().onExit().join();
  }
}
