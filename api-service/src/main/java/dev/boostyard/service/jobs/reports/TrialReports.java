package dev.boostyard.service.jobs.reports;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Trial;
import dev.boostyard.api.TrialProgress;
import dev.boostyard.engine.MetricDirection;
import dev.boostyard.engine.Search;
import dev.boostyard.protocol.Trials;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.service.jobs.journal.StepLogs;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.TrialStore;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores a locked job's trials, from which a later attempt goes on. */
@Component
class TrialReports {
  private static final int LONGEST_TRIAL = 128 << 10;

  private final TrialStore trials;
  private final JobLedger ledger;

  TrialReports(TrialStore trials, JobLedger ledger) {
    this.trials = trials;
    this.ledger = ledger;
  }

  void add(JobEntity job, Report report, StepLogs logs) {
    TrialProgress before = job.output().trials();
    if (before == null || report.getNode().getRank() != 0) {
      return;
    }
    Trial trial = read(report.getTrial().getTrialJson());
    if (trial == null) {
      logs.add(
          report, LogEntry.Level.WARNING, "the report of a trial cannot be read, and is not kept");
      return;
    }
    int attempt = report.getNode().getAttempt();
    if (trials.add(job.id(), attempt, trial)) {
      Trial best =
          Trials.best(before.best() == null ? List.of(trial) : List.of(before.best(), trial))
              .orElse(null);
      int total = report.getTrial().getTotal();
      boolean isOpenEnded = before.total() == 0 && total == Search.MOST_TRIALS;
      job.output().setTrials(new TrialProgress(before.ended() + 1, isOpenEnded ? 0 : total, best));
      ledger.apply(job, new Change.Checkpointed(attempt));
    }
  }

  /** For a job that must start over, as it cannot use what earlier attempts have left. */
  void discard(JobEntity job) {
    TrialProgress before = job.output().trials();
    if (before != null) {
      trials.deleteAll(job.id());
      job.output().setTrials(new TrialProgress(0, before.total(), null));
    }
  }

  /** Null unless it is a trial that the engine would take back. */
  private static @Nullable Trial read(String json) {
    if (json.length() > LONGEST_TRIAL) {
      return null;
    }
    try {
      Trial trial = Trials.toApi(Trials.toEngine(ApiJson.mapper().readValue(json, Trial.class)));
      boolean isValid =
          trial.number() >= 1
              && trial.number() <= Search.MOST_TRIALS
              && MetricDirection.of(trial.metric()).isPresent();
      return isValid ? trial : null;
    } catch (RuntimeException _) {
      return null; // It would fail again with every other report of its batch.
    }
  }
}
