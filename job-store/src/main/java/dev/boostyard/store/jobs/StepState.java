package dev.boostyard.store.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.StepStatus;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where one node of a job's current attempt stands. */
@Embeddable
public record StepState(
    @Enumerated(EnumType.STRING) StepStatus status,
    @Nullable String phase,
    String agent,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt) {
  /** The phase of a node that was ended because its job did. */
  public static final String STOPPED = "stopped";

  public static String nameOf(int rank) {
    return "node-" + rank;
  }

  public static String nameOf(int rank, boolean isRelay) {
    return isRelay ? "relay" : nameOf(rank);
  }

  public static StepState pending(String agent) {
    return new StepState(StepStatus.PENDING, null, agent, null, null);
  }

  public StepState running(String phase, Instant now) {
    return new StepState(
        StepStatus.RUNNING, phase, agent, requireNonNullElse(startedAt, now), null);
  }

  public StepState succeeded(Instant now) {
    return new StepState(StepStatus.SUCCEEDED, null, agent, startedAt, now);
  }

  /** Keeps the phase that the node failed in. */
  public StepState failed(Instant now) {
    return new StepState(StepStatus.FAILED, phase, agent, startedAt, now);
  }

  public boolean wasStopped() {
    return status.isFinal() && STOPPED.equals(phase);
  }

  /** Ends a node that its job no longer needs. */
  public StepState stopped(Instant now) {
    return status.isFinal()
        ? this
        : new StepState(StepStatus.FAILED, STOPPED, agent, startedAt, now);
  }
}
