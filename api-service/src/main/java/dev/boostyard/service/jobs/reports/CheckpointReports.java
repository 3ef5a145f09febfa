package dev.boostyard.service.jobs.reports;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Quantities;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.service.jobs.checks.ModelLimit;
import dev.boostyard.service.jobs.journal.StepLogs;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.store.jobs.CheckpointUsage;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.Checkpoints;
import dev.boostyard.store.journal.JournalBatch;
import org.springframework.stereotype.Component;

/**
 * Stores a locked job's checkpoints, up to their limits. Past those the job trains on, and another
 * attempt has more rounds to repeat.
 */
@Component
class CheckpointReports {
  private static final long MOST_EACH = 64L << 20;
  private static final long MOST_IN_ALL = 256L << 20;

  /** Roughly what a part takes in the database beside its bytes. */
  private static final int ROW_BYTES = 64;

  private final JobLedger ledger;
  private final ModelLimit modelLimit;
  private final long mostInAll;

  CheckpointReports(JobLedger ledger, ModelLimit modelLimit) {
    this.ledger = ledger;
    this.modelLimit = modelLimit;
    this.mostInAll = Math.min(MOST_IN_ALL, modelLimit.bytes());
  }

  void add(JobEntity job, Report report, JournalBatch batch, StepLogs logs) {
    CheckpointPart part = report.getCheckpoint();
    // Only one that follows on from the last is of any use. Dropped ones still tell the size.
    boolean follows =
        part.getFirstRound() == job.checkpoints().round() + 1
            && part.getLastRound() >= part.getFirstRound();
    if (report.getNode().getRank() != 0 || !(follows || job.checkpoints().usage().isFull())) {
      return;
    }
    CheckpointUsage usage =
        job.checkpoints().usage().plus((long) part.getData().size() + ROW_BYTES);
    job.checkpoints().setUsage(usage);
    // Trees take at most twice as much in a checkpoint as in a model file.
    if (usage.sentBytes() > 2 * modelLimit.bytes()) {
      batch.write();
      fail(job, report, logs);
    } else if (!usage.isFull() && fits(part, usage)) {
      keep(job, report, batch);
    } else if (!usage.isFull()) {
      job.checkpoints().setUsage(usage.full());
      logs.add(
          report,
          LogEntry.Level.WARNING,
          "a checkpoint may have %s, and all together %s; no more are kept, so another attempt would go on after round %d"
              .formatted(
                  Quantities.formatBytes(Math.min(MOST_EACH, mostInAll)),
                  Quantities.formatBytes(mostInAll),
                  job.checkpoints().round()));
    }
  }

  private boolean fits(CheckpointPart part, CheckpointUsage usage) {
    return part.getData().size() <= AgentProtocol.CHECKPOINT_PART_BYTES
        && usage.sentBytes() - usage.keptBytes() <= MOST_EACH
        && usage.sentBytes() <= mostInAll;
  }

  private void keep(JobEntity job, Report report, JournalBatch batch) {
    CheckpointPart part = report.getCheckpoint();
    batch.add(
        job.id(),
        new Checkpoints.Part(
            part.getFirstRound(),
            part.getLastRound(),
            part.getData().toByteArray(),
            part.getLast()));
    if (part.getLast()) {
      job.checkpoints().setRound(part.getLastRound());
      job.checkpoints().setUsage(CheckpointUsage.of(job.checkpoints().usage().sentBytes()));
      ledger.apply(job, new Change.Checkpointed(report.getNode().getAttempt()));
    }
  }

  private void fail(JobEntity job, Report report, StepLogs logs) {
    String message =
        "by round %d the trees take over %s, but %s"
            .formatted(
                report.getCheckpoint().getLastRound(),
                Quantities.formatBytes(2 * modelLimit.bytes()),
                modelLimit.rule());
    logs.add(report, LogEntry.Level.ERROR, message);
    ledger.apply(
        job,
        new Change.NodeFailed(
            report.getNode().getAttempt(),
            0,
            Change.Fault.PERMANENT,
            ErrorCode.MODEL_TOO_LARGE.id(),
            message));
  }
}
