package dev.boostyard.service.scheduler;

import dev.boostyard.service.agents.Sessions;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.support.Routine;
import dev.boostyard.store.queue.ClusterQueries;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Acts on leases and deadlines. They are all in the database, so they outlive the service. */
@Component
public class Watchdog extends Routine {
  private final ClusterQueries cluster;
  private final Sessions sessions;
  private final JobLedger ledger;
  private final Clock clock;
  private final Verdicts verdicts = new Verdicts();
  private boolean isServing;

  Watchdog(ClusterQueries cluster, Sessions sessions, JobLedger ledger, Clock clock) {
    super("watchdog");
    this.cluster = cluster;
    this.sessions = sessions;
    this.ledger = ledger;
    this.clock = clock;
  }

  /** Agents cannot dial before this, however long the start has taken. */
  @EventListener(ApplicationReadyEvent.class)
  synchronized void startListening() {
    verdicts.checking(clock.instant());
    isServing = true;
  }

  @Override
  public synchronized void runOnce() {
    sessions.renewLeases();
    if (!isServing) {
      return;
    }
    Instant now = clock.instant();
    List<ClusterQueries.SilentNode> silent =
        cluster.nodesNotHeardSince(now.minus(Verdicts.SILENT_AFTER));
    verdicts.checking(now);
    for (ClusterQueries.SilentNode node : silent) {
      verdicts.on(node).ifPresent(change -> ledger.apply(node.node().jobId(), change));
      if (clock.instant().isAfter(now.plusSeconds(1))) {
        // The living agents' leases must not wait for a great many dead ones.
        return;
      }
    }
    if (verdicts.maySettle()) {
      cluster
          .jobsDue(now)
          .forEach(due -> ledger.apply(due.id(), new Change.TimePassed(due.attempt())));
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofMillis(200));
  }
}
