package dev.boostyard.service.scheduler;

import dev.boostyard.service.agents.Leases;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.store.queue.ClusterQueries.SilentNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Decides which silent agents are lost. Time in which this replica or its database was away is not
 * held against them, since they could not be heard then.
 */
final class Verdicts {
  /** Shorter than a gang waits for a cause, so that an agent not heard since then can be named. */
  static final Duration SILENT_AFTER = Duration.ofMillis(2500);

  /** A longer gap between checks means that the service or its database was away. */
  private static final Duration LONGEST_GAP = Duration.ofSeconds(3);

  private Instant lastCheck = Instant.EPOCH;
  private Instant listeningSince = Instant.EPOCH;

  /** Call it for each check, once the database has answered. */
  void checking(Instant now) {
    if (Duration.between(lastCheck, now).compareTo(LONGEST_GAP) > 0) {
      listeningSince = now;
    }
    lastCheck = now;
  }

  /** Whether agents have had time to send the news that attempts wait for before they settle. */
  boolean maySettle() {
    return !lastCheck.isBefore(listeningSince.plus(LONGEST_GAP));
  }

  Optional<Change> on(SilentNode silent) {
    boolean hadItsChance =
        !silent.lastHeardAt().isBefore(listeningSince)
            || !lastCheck.isBefore(listeningSince.plus(Leases.LENGTH));
    // When its peers have lost the node and its agent says nothing, the agent is the real cause.
    boolean blamed =
        silent.settleBy() != null && !lastCheck.isBefore(silent.settleBy()) && maySettle();
    // Dialling again could not save a gang that has already broken.
    Instant lostAt =
        silent.settleBy() == null
            ? silent.leaseEndsAt()
            : silent.leaseEndsAt().minus(Leases.TO_RECONNECT);
    if (!blamed && !(hadItsChance && !lastCheck.isBefore(lostAt))) {
      return Optional.empty();
    }
    return Optional.of(
        Change.NodeFailed.withAgent(
            silent.node(),
            silent.draining(),
            silent.draining() ? "has stopped" : "has died or cannot be reached"));
  }
}
