package dev.boostyard.service.jobs;

import dev.boostyard.api.JobEvent;
import dev.boostyard.service.support.Secrets;
import dev.boostyard.service.support.Transactions;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.JobJournal;
import dev.boostyard.store.JobRepository;
import dev.boostyard.store.JobState;
import dev.boostyard.store.StepState;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The one way in which a job's state changes: decide, store with all that follows, then wake. */
@Component
public class JobLedger {
  private static final Logger LOG = LoggerFactory.getLogger(JobLedger.class);

  private final JobRepository jobs;
  private final JobJournal journal;
  private final JobModels jobModels;
  private final Wakeups wakeups;
  private final TransactionTemplate transaction;
  private final Clock clock;

  JobLedger(
      JobRepository jobs,
      JobJournal journal,
      JobModels jobModels,
      Wakeups wakeups,
      TransactionTemplate transaction,
      Clock clock) {
    this.jobs = jobs;
    this.journal = journal;
    this.jobModels = jobModels;
    this.wakeups = wakeups;
    this.transaction = transaction;
    this.clock = clock;
  }

  /** Applies a change in the current transaction, or else in its own. A deleted job is skipped. */
  public void apply(UUID jobId, Change change) {
    transaction.executeWithoutResult(
        _ -> jobs.findLockedById(jobId).ifPresent(job -> apply(job, change)));
  }

  /** Applies a change to a job whose row the current transaction has locked. */
  void apply(JobEntity job, Change change) {
    Instant now = clock.instant();
    JobState before = job.state();
    JobState after = JobMachine.next(before, change, now);
    if (after.equals(before)) {
      return;
    }
    job.setState(after);
    if (change instanceof Change.Placed) {
      job.setSecret(Secrets.randomHex(16));
    }
    if (after.status().isFinal()) {
      job.setSecret(null);
      jobModels.settle(job, now);
    }
    for (JobEvent event : JobHistory.eventsOf(before, change, after, now)) {
      journal.appendEvent(job.id(), event);
      Transactions.afterCommit(() -> LOG.info("Job {}: {}", job.name(), event.reason()));
    }
    wakeups.afterCommit(new Wakeups.JobChanged(job.id()));
    if (!(change instanceof Change.NodeRunning || change instanceof Change.Waiting)) {
      wakeAgents(job);
      wakeups.afterCommit(new Wakeups.QueueChanged());
    }
  }

  void wakeAgents(JobEntity job) {
    job.state().steps().stream()
        .map(StepState::agent)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(agent -> wakeups.afterCommit(new Wakeups.AssignmentsChanged(agent)));
  }
}
