package dev.boostyard.service.jobs.journal;

import com.google.common.collect.Sets;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A job's end stops its nodes, whose last lines are then still on their way, and may explain it.
 * The log stays open until each agent has sent all, or has been silent for a while.
 */
public final class OpenLogs {
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private OpenLogs() {}

  public static void atEnd(JobEntity job, JobState ended, Instant now) {
    job.log()
        .setOpenSteps(
            IntStream.range(0, ended.steps().size())
                .filter(rank -> ended.steps().get(rank).wasStopped())
                .mapToObj(ended.terms()::nameOfStep)
                .collect(Collectors.toSet()),
            now.plus(PATIENCE));
  }

  /** Takes a report about a step that has ended. */
  public static void add(JobEntity job, String step, Report report, StepLogs logs, Instant now) {
    Set<String> open = job.log().openSteps(now);
    if (!open.contains(step)) {
      return;
    }
    if (report.hasLog()) {
      logs.add(report);
    }
    boolean isLast = report.hasStopped() || report.hasSucceeded() || report.hasFailed();
    job.log().setOpenSteps(isLast ? Sets.difference(open, Set.of(step)) : open, now.plus(PATIENCE));
  }
}
