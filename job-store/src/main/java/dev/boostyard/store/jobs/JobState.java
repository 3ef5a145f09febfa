package dev.boostyard.store.jobs;

import dev.boostyard.api.JobError;
import dev.boostyard.api.JobStatus;
import jakarta.persistence.Embeddable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job that its state machine decides.
 *
 * @param error why the job failed; before that, why its last attempt did or probably will
 */
public record JobState(
    JobStatus status,
    Terms terms,
    Attempt attempt,
    Setbacks setbacks,
    @Nullable JobError error,
    @Nullable Instant finishedAt) {

  /**
   * What the job asks for.
   *
   * @param needsEveryNode whether all nodes must succeed, and not only rank 0
   * @param relayRank of a federated job, where its relay stands among its steps: after any nodes
   */
  @Embeddable
  public record Terms(
      int numNodes,
      int minNodes,
      int maxAttempts,
      @Nullable Instant deadlineAt,
      boolean needsEveryNode,
      @Nullable Integer relayRank) {
    public Terms(int numNodes, int minNodes, int maxAttempts, @Nullable Instant deadlineAt) {
      this(numNodes, minNodes, maxAttempts, deadlineAt, false, null);
    }

    public boolean isRelay(int rank) {
      return relayRank != null && relayRank == rank;
    }

    /** How many steps a full attempt has. */
    public int steps() {
      return relayRank == null ? numNodes : relayRank + 1;
    }

    public String nameOfStep(int rank) {
      return StepState.nameOf(rank, isRelay(rank));
    }
  }

  /**
   * The current attempt.
   *
   * @param steps by rank; none until it is placed
   * @param settleBy set once the outcome is clear: how long to wait for the remaining nodes' news
   */
  public record Attempt(
      int number, List<StepState> steps, @Nullable Instant startedAt, @Nullable Instant settleBy) {
    public Attempt {
      steps = List.copyOf(steps);
    }

    static Attempt unplaced(int number) {
      return new Attempt(number, List.of(), null, null);
    }
  }

  /**
   * The attempts that have failed.
   *
   * @param fruitlessFailures how many of them came after the last checkpoint
   * @param retryAt the job is not placed before this
   */
  @Embeddable
  public record Setbacks(int failures, int fruitlessFailures, @Nullable Instant retryAt) {}

  public static JobState queued(Terms terms) {
    return new JobState(
        JobStatus.CREATED, terms, Attempt.unplaced(1), new Setbacks(0, 0, null), null, null);
  }

  public List<StepState> steps() {
    return attempt.steps();
  }

  public boolean isQueued() {
    return status == JobStatus.CREATED && steps().isEmpty();
  }

  /** Whether a gang is at work. */
  public boolean isPlaced() {
    return !status.isFinal() && !steps().isEmpty();
  }

  /** When the mere passing of time will change the job, if ever. */
  public @Nullable Instant dueAt() {
    Instant deadline = status.isFinal() ? null : terms.deadlineAt();
    Instant settleBy = attempt.settleBy();
    return deadline == null || (settleBy != null && settleBy.isBefore(deadline))
        ? settleBy
        : deadline;
  }

  public JobState placed(List<String> agents, Instant now) {
    List<StepState> steps = agents.stream().map(StepState::pending).toList();
    return with(new Attempt(attempt.number(), steps, now, null)).with((JobError) null);
  }

  public JobState withStep(int rank, StepState step) {
    List<StepState> changed = new ArrayList<>(steps());
    changed.set(rank, step);
    return with(new Attempt(attempt.number(), changed, attempt.startedAt(), attempt.settleBy()));
  }

  public JobState settling(Instant deadline) {
    return with(new Attempt(attempt.number(), steps(), attempt.startedAt(), deadline));
  }

  /** Gives up the gang, whose news is stale from now on. */
  public JobState requeued() {
    return with(JobStatus.CREATED).with(Attempt.unplaced(attempt.number() + 1));
  }

  public JobState ended(JobStatus outcome, @Nullable JobError cause, Instant now) {
    List<StepState> stopped = steps().stream().map(step -> step.stopped(now)).toList();
    return new JobState(
        outcome,
        terms,
        new Attempt(attempt.number(), stopped, attempt.startedAt(), null),
        setbacks,
        cause,
        now);
  }

  public JobState with(JobStatus status) {
    return new JobState(status, terms, attempt, setbacks, error, finishedAt);
  }

  public JobState with(Terms terms) {
    return new JobState(status, terms, attempt, setbacks, error, finishedAt);
  }

  public JobState with(Setbacks setbacks) {
    return new JobState(status, terms, attempt, setbacks, error, finishedAt);
  }

  public JobState with(@Nullable JobError error) {
    return new JobState(status, terms, attempt, setbacks, error, finishedAt);
  }

  private JobState with(Attempt attempt) {
    return new JobState(status, terms, attempt, setbacks, error, finishedAt);
  }
}
