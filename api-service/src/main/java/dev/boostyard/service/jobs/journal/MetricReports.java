package dev.boostyard.service.jobs.journal;

import dev.boostyard.api.TerminalText;
import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.JobJournal;
import dev.boostyard.store.journal.JournalBatch;
import java.util.List;

/**
 * Stores a locked job's metrics, up to a limit. They are read whole, and deleted at once when a job
 * starts over.
 */
public final class MetricReports {
  private static final int MOST_VALUES = 1_000_000;

  /** Code starts over at every attempt. */
  private static final int MOST_VALUES_OF_CODE = 200_000;

  private static final int LONGEST_NAME = 200;

  private MetricReports() {}

  /** Whether the metrics of some rounds are missing. */
  public static boolean areCut(JobEntity job) {
    return job.output().metricValues() > limitOf(job);
  }

  public static void add(
      JobEntity job,
      Report report,
      int round,
      List<Metric> metrics,
      JournalBatch batch,
      StepLogs logs) {
    if (areCut(job)) {
      return;
    }
    job.output().setMetricValues(job.output().metricValues() + metrics.size());
    if (areCut(job)) {
      logs.add(
          report,
          LogEntry.Level.WARNING,
          "a job may have %d values of metrics; no more are kept".formatted(limitOf(job)));
      return;
    }
    CodeProgress code = report.getCodeProgress();
    Integer namedRound = code.getIsRound() ? Integer.valueOf(code.getDone()) : null;
    for (int i = 0; i < metrics.size(); i++) {
      Metric metric = metrics.get(i);
      batch.add(
          job.id(),
          new JobJournal.Measurement(
              round,
              namedRound,
              i,
              name(metric.getSet()),
              name(metric.getName()),
              Double.isFinite(metric.getValue()) ? metric.getValue() : null));
    }
  }

  private static int limitOf(JobEntity job) {
    return job.runsCode() ? MOST_VALUES_OF_CODE : MOST_VALUES;
  }

  private static String name(String given) {
    return TerminalText.safe(StepLogs.storable(given, LONGEST_NAME));
  }
}
