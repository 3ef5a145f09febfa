package dev.boostyard.service.jobs.reports;

import dev.boostyard.api.JobScoring;
import dev.boostyard.api.OutputPart;
import dev.boostyard.api.Progress;
import dev.boostyard.api.ScoringProgress;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.ScoringPlan;
import dev.boostyard.protocol.v1.ScoredPart;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.journal.ArtifactStore;
import dev.boostyard.store.journal.PartStore;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.UUID;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Notes the parts that a job that scores has finished, so that no later attempt repeats them. */
@Component
public class PartReports {
  private static final Pattern HASH = Pattern.compile("sha256:[0-9a-f]{64}");

  private final JobRepository jobs;
  private final PartStore parts;
  private final ArtifactStore files;
  private final JobLedger ledger;
  private final Wakeups wakeups;

  PartReports(
      JobRepository jobs, PartStore parts, ArtifactStore files, JobLedger ledger, Wakeups wakeups) {
    this.jobs = jobs;
    this.parts = parts;
    this.files = files;
    this.ledger = ledger;
    this.wakeups = wakeups;
  }

  /** False if the node's attempt is over. */
  @Transactional
  public boolean add(UUID jobId, ScoredPart report) {
    JobEntity job = jobs.findLockedById(jobId).orElse(null);
    if (job == null || !NodeReports.isLive(job.state(), report.getNode())) {
      return false;
    }
    JobScoring scoring = job.spec().scoring();
    ScoringProgress before = job.output().scored();
    if (scoring == null || before == null) {
      throw refusal("the job does not score");
    }
    ScoringPlan plan = ScoringPlan.of(scoring, report.getTotalRows());
    if (report.getNumber() < 0
        || report.getNumber() >= Math.min(plan.parts(), AgentProtocol.MAX_ARTIFACTS)) {
      throw refusal("the job has no part " + report.getNumber());
    }
    if (parts.find(jobId, report.getNumber()).isEmpty()) {
      OutputPart part = describe(jobId, scoring, plan, report);
      parts.add(jobId, report.getNode().getAttempt(), part);
      job.output().setProgress(new Progress(job.output().progress().round() + 1, plan.parts()));
      job.output()
          .setScored(
              new ScoringProgress(before.rows() + part.rows(), plan.rows(), before.modelVersion()));
      ledger.apply(job, new Change.Checkpointed(report.getNode().getAttempt()));
      wakeups.afterCommit(new Wakeups.JobChanged(jobId));
    }
    return true;
  }

  /** Of a stored part, the service's own copy tells the size and the hash. */
  private OutputPart describe(UUID job, JobScoring scoring, ScoringPlan plan, ScoredPart report) {
    int number = report.getNumber();
    String name = plan.nameOf(number);
    if (scoring.destination() == null) {
      BlobRef file =
          files
              .find(job, ArtifactStore.RESULTS, name)
              .orElseThrow(() -> refusal(name + " is not uploaded"));
      return new OutputPart(number, name, plan.rowsOf(number), file.size(), file.hash());
    }
    if (!HASH.matcher(report.getContentHash()).matches()) {
      throw refusal(name + " has no hash");
    }
    return new OutputPart(
        number, name, plan.rowsOf(number), report.getSizeBytes(), report.getContentHash());
  }

  private static StatusRuntimeException refusal(String why) {
    return Status.INVALID_ARGUMENT.withDescription(why).asRuntimeException();
  }
}
