package dev.boostyard.service.jobs.reports;

import dev.boostyard.api.Progress;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.service.jobs.journal.MetricReports;
import dev.boostyard.service.jobs.journal.StepLogs;
import dev.boostyard.store.jobs.GangSetup;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.JournalBatch;
import java.util.List;

/** What the reports of nodes mean for a locked job that runs code. */
final class CodeReports {
  /** Code can report in an endless loop. */
  private static final int MAX_REPORTS = 100_000;

  private static final int MAX_METRICS = 256;

  private CodeReports() {}

  static boolean isReadyToStart(JobEntity job) {
    return job.gang().isPreparing()
        && job.state().steps().stream()
            .allMatch(step -> AgentProtocol.WAITING.equals(step.phase()));
  }

  static void addProgress(JobEntity job, Report whole, JournalBatch batch, StepLogs logs) {
    CodeProgress report = whole.getCodeProgress();
    Progress before = job.output().progress();
    if (!job.runsCode()) {
      return;
    }
    int total = report.hasTotal() ? Math.max(0, report.getTotal()) : before.total();
    int done = report.hasDone() ? Math.max(0, report.getDone()) : before.round();
    if (report.getIsRound() && !isNewRound(job, done, total)) {
      return;
    }
    boolean isFromZero = report.getIsRound() && job.gang().roundsFromZero();
    job.output().setProgress(new Progress(isFromZero ? done + 1 : done, total));
    if (report.getMetricsCount() > 0 && job.gang().metricReports() < MAX_REPORTS) {
      // Not every report names a round, so they are numbered as they come.
      List<Metric> metrics = report.getMetricsList().stream().limit(MAX_METRICS).toList();
      MetricReports.add(job, whole, job.gang().nextMetricReport(), metrics, batch, logs);
    }
  }

  /** Also learns how the code counts: a loop over {@code range(total)} starts with round 0. */
  private static boolean isNewRound(JobEntity job, int round, int total) {
    GangSetup gang = job.gang();
    int finished = job.output().progress().round();
    if (round == 0 && finished == 0) {
      gang.setRoundsFromZero(true);
    }
    boolean isNew = gang.roundsFromZero() ? round >= finished : round > finished;
    if ((total > 0 && round == total) || round == Integer.MAX_VALUE) {
      gang.setRoundsFromZero(false); // So its round 0 was the state before training.
    }
    return isNew;
  }
}
