package dev.boostyard.service.jobs.lifecycle;

import dev.boostyard.service.access.JobTokens;
import dev.boostyard.service.home.Settings;
import dev.boostyard.service.support.Routine;
import dev.boostyard.store.journal.JobRows;
import dev.boostyard.store.queue.ClusterQueries;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Deletes old jobs with their logs, metrics and events, and agents long gone. Models stay. */
@Component
public class Cleanup extends Routine {
  private static final Duration AGENTS_KEPT = Duration.ofDays(1);

  private final ClusterQueries cluster;
  private final JobTokens tokens;
  private final JobRows rows;
  private final Duration jobsKept;
  private final Clock clock;

  Cleanup(ClusterQueries cluster, JobTokens tokens, JobRows rows, Settings settings, Clock clock) {
    super("cleanup");
    this.cluster = cluster;
    this.tokens = tokens;
    this.rows = rows;
    this.jobsKept = settings.retention();
    this.clock = clock;
  }

  @Override
  public void runOnce() {
    cluster.forgetIdleAgentsNotHeardSince(clock.instant().minus(AGENTS_KEPT));
    tokens.forgetEnded();
    boolean more = !jobsKept.isZero();
    while (more && isRunning()) {
      List<UUID> old = cluster.someJobsEndedBefore(clock.instant().minus(jobsKept));
      old.forEach(rows::deleteJob);
      more = !old.isEmpty();
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofMinutes(10));
  }
}
