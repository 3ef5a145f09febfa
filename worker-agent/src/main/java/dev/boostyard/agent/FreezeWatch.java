package dev.boostyard.agent;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells a frozen process from a busy one. A node speaks from a thread of its own however long it
 * computes, and one that is silent while it starts or collects garbage still uses the processor.
 */
final class FreezeWatch {
  static final Duration TICK = Duration.ofMillis(250);

  /** Shorter than its peers' patience, so that a job's error is this cause and not their loss. */
  static final Duration LIMIT = Duration.ofSeconds(10);

  private final AtomicBoolean heard = new AtomicBoolean();
  private Optional<Duration> processorTime = Optional.empty();

  /** Counted and not timed: a pause of the agent itself says nothing about the node. */
  private int quietTicks;

  void hear() {
    heard.set(true);
  }

  /** Call this once a {@link #TICK}. */
  boolean isFrozen(ProcessHandle process) {
    quietTicks = heard.getAndSet(false) || hasComputed(process) ? 0 : quietTicks + 1;
    return quietTicks >= LIMIT.dividedBy(TICK);
  }

  private boolean hasComputed(ProcessHandle process) {
    Optional<Duration> before = processorTime;
    processorTime = process.info().totalCpuDuration();
    return !processorTime.equals(before);
  }
}
