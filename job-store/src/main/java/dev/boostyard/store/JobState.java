package dev.boostyard.store;

import dev.boostyard.api.JobError;
import dev.boostyard.api.JobStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job that its state machine decides.
 *
 * @param error why the job failed; before that, the best guess at why it will
 * @param settleBy set once the outcome is clear: how long to wait for the remaining nodes' news
 */
public record JobState(
    JobStatus status,
    int attempt,
    @Nullable String reason,
    @Nullable JobError error,
    List<StepState> steps,
    @Nullable Instant startedAt,
    @Nullable Instant settleBy,
    @Nullable Instant finishedAt) {
  public JobState {
    steps = List.copyOf(steps);
  }

  public static JobState queued(int nodes) {
    return new JobState(
        JobStatus.CREATED,
        1,
        "waiting to be placed",
        null,
        Collections.nCopies(nodes, StepState.pending(null)),
        null,
        null,
        null);
  }

  public boolean isQueued() {
    return status == JobStatus.CREATED && startedAt == null;
  }

  public JobState waiting(String reason) {
    return new JobState(status, attempt, reason, error, steps, startedAt, settleBy, finishedAt);
  }

  public JobState placed(List<String> agents, Instant now) {
    return new JobState(
        status,
        attempt,
        null,
        error,
        agents.stream().map(StepState::pending).toList(),
        now,
        null,
        null);
  }

  public JobState running() {
    return new JobState(JobStatus.RUNNING, attempt, null, error, steps, startedAt, settleBy, null);
  }

  public JobState withStep(int rank, StepState step) {
    List<StepState> changed = new ArrayList<>(steps);
    changed.set(rank, step);
    return new JobState(status, attempt, reason, error, changed, startedAt, settleBy, finishedAt);
  }

  public JobState settling(@Nullable JobError suspected, Instant deadline) {
    return new JobState(status, attempt, reason, suspected, steps, startedAt, deadline, finishedAt);
  }

  public JobState ended(JobStatus outcome, @Nullable JobError cause, Instant now) {
    return new JobState(
        outcome,
        attempt,
        null,
        cause,
        steps.stream().map(step -> step.stopped(now)).toList(),
        startedAt,
        null,
        now);
  }
}
