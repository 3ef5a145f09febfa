package dev.boostyard.service.jobs;

import dev.boostyard.api.JobError;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.StepStatus;
import dev.boostyard.store.JobState;
import dev.boostyard.store.StepState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The life of a job, as a pure function. */
final class JobMachine {
  /** How long a node's lost peer has to report the real cause. */
  static final Duration WAIT_FOR_CAUSE = Duration.ofSeconds(3);

  /** How long the other nodes have to say their last, once rank 0 has sent the model. */
  static final Duration WAIT_FOR_STRAGGLERS = Duration.ofSeconds(10);

  private JobMachine() {}

  static JobState next(JobState job, Change change, Instant now) {
    if (job.status().isFinal() || change.attempt() != job.attempt()) {
      return job;
    }
    return switch (change) {
      case Change.Waiting(_, String reason) -> job.isQueued() ? job.waiting(reason) : job;
      case Change.Placed(_, List<String> agents) -> job.isQueued() ? job.placed(agents, now) : job;
      case Change.NodeRunning(_, int rank, String phase) ->
          isLive(job, rank)
              ? markRunning(job.withStep(rank, job.steps().get(rank).running(phase, now)))
              : job;
      case Change.NodeSucceeded(_, int rank) ->
          isLive(job, rank) ? nodeSucceeded(job, rank, now) : job;
      case Change.NodeFailed failure ->
          isLive(job, failure.rank()) ? nodeFailed(job, failure, now) : job;
      case Change.TimePassed _ -> settleIfDue(job, now);
      case Change.Cancelled _ -> job.ended(JobStatus.CANCELLED, null, now);
    };
  }

  static boolean isLive(JobState job, int rank) {
    return !job.isQueued()
        && rank >= 0
        && rank < job.steps().size()
        && !job.steps().get(rank).status().isFinal();
  }

  private static JobState markRunning(JobState job) {
    return job.steps().stream()
            .allMatch(
                step ->
                    step.status() == StepStatus.RUNNING || step.status() == StepStatus.SUCCEEDED)
        ? job.running()
        : job;
  }

  private static JobState nodeSucceeded(JobState before, int rank, Instant now) {
    JobState job = markRunning(before.withStep(rank, before.steps().get(rank).succeeded(now)));
    return settleIfDue(rank == 0 ? job.settling(null, now.plus(WAIT_FOR_STRAGGLERS)) : job, now);
  }

  private static JobState nodeFailed(JobState before, Change.NodeFailed failure, Instant now) {
    JobState job = before.withStep(failure.rank(), before.steps().get(failure.rank()).failed(now));
    JobError error =
        new JobError(failure.code(), failure.message(), StepState.nameOf(failure.rank()));
    if (hasModel(job)) {
      return settleIfDue(job, now);
    }
    if (!failure.lostPeer()) {
      return job.ended(JobStatus.FAILED, error, now);
    }
    return settleIfDue(
        job.error() == null ? job.settling(error, now.plus(WAIT_FOR_CAUSE)) : job, now);
  }

  private static JobState settleIfDue(JobState job, Instant now) {
    boolean due =
        job.settleBy() != null
            && (!now.isBefore(job.settleBy())
                || job.steps().stream().allMatch(step -> step.status().isFinal()));
    return due
        ? job.ended(hasModel(job) ? JobStatus.COMPLETE : JobStatus.FAILED, job.error(), now)
        : job;
  }

  /**
   * Rank 0 succeeds only after sending the model, and nothing that befalls a peer can spoil that.
   */
  private static boolean hasModel(JobState job) {
    return job.steps().getFirst().status() == StepStatus.SUCCEEDED;
  }
}
