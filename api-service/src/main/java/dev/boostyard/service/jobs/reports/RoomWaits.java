package dev.boostyard.service.jobs.reports;

import dev.boostyard.api.JobEvent;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import java.time.Clock;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Says of a job that it waits for room on the service's disk. Its agents keep what they have to
 * send.
 */
@Component
public class RoomWaits {
  private static final String FOR_FILE =
      "waiting for room on the service's disk, to store its model or files";
  private static final String FOR_REPORTS =
      "waiting for room on the service's disk, to store its progress";

  private final JobRepository jobs;
  private final JobLedger ledger;
  private final Wakeups wakeups;
  private final TransactionTemplate transaction;
  private final Clock clock;

  RoomWaits(
      JobRepository jobs,
      JobLedger ledger,
      Wakeups wakeups,
      TransactionTemplate transaction,
      Clock clock) {
    this.jobs = jobs;
    this.ledger = ledger;
    this.wakeups = wakeups;
    this.transaction = transaction;
    this.clock = clock;
  }

  public void beginForFile(NodeId node) {
    begin(node, FOR_FILE);
  }

  public void beginForReports(NodeId node) {
    begin(node, FOR_REPORTS);
  }

  /** For a locked job. */
  public static void endForFile(JobEntity job) {
    end(job, FOR_FILE);
  }

  static void endForReports(JobEntity job) {
    end(job, FOR_REPORTS);
  }

  private void begin(NodeId node, String reason) {
    transaction.executeWithoutResult(
        _ ->
            Names.id(node.getJobId())
                .flatMap(jobs::findLockedById)
                .filter(job -> NodeReports.isLive(job.state(), node) && job.reason() == null)
                .ifPresent(
                    job -> {
                      job.setReason(reason);
                      ledger.record(
                          job,
                          new JobEvent(
                              clock.instant(), node.getAttempt(), "WaitingForRoom", reason, null));
                      wakeups.afterCommit(new Wakeups.JobChanged(job.id()));
                    }));
  }

  private static void end(JobEntity job, String reason) {
    String current = job.reason();
    if (current != null && current.startsWith(reason)) {
      job.setReason(null);
    }
  }
}
