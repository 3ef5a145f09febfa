package dev.boostyard.service.scheduler;

import dev.boostyard.service.agents.Leases;
import dev.boostyard.service.jobs.Change;
import dev.boostyard.service.jobs.JobLedger;
import dev.boostyard.store.ClusterQueries;
import dev.boostyard.store.ClusterQueries.LiveNode;
import dev.boostyard.store.StepState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.stereotype.Component;

/** Acts on deadlines. They are all in the database, so they outlive the service. */
@Component
public class Watchdog {
  /** A longer gap between checks means that the service or its database was away. */
  private static final Duration LONGEST_GAP = Duration.ofSeconds(3);

  private final ClusterQueries cluster;
  private final JobLedger ledger;
  private final Clock clock;
  private Instant lastCheck = Instant.EPOCH;

  Watchdog(ClusterQueries cluster, JobLedger ledger, Clock clock) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.clock = clock;
  }

  public synchronized void check() {
    Instant now = clock.instant();
    if (Duration.between(lastCheck, now).compareTo(LONGEST_GAP) > 0) {
      // Agents could not be heard meanwhile, which is no fault of theirs.
      cluster.extendDeadlines(now.plus(Leases.LENGTH));
    }
    for (LiveNode node : cluster.nodesOnLostAgents(now)) {
      ledger.apply(
          node.jobId(),
          Change.NodeFailed.of(
              node,
              "agent_lost",
              "agent '%s', which ran %s, has died or cannot be reached"
                  .formatted(node.agent(), StepState.nameOf(node.nodeRank()))));
    }
    cluster
        .attemptsDueToSettle(now)
        .forEach(due -> ledger.apply(due.id(), new Change.TimePassed(due.attempt())));
    lastCheck = now;
  }
}
