package dev.boostyard.store.jobs;

import jakarta.persistence.Embeddable;

/**
 * How large a job's checkpoints are.
 *
 * @param keptBytes of the whole ones that are stored
 * @param sentBytes those, and all that the attempt has sent since, stored or not
 * @param isFull whether the attempt's further checkpoints are dropped
 */
@Embeddable
public record CheckpointUsage(long keptBytes, long sentBytes, boolean isFull) {
  public static CheckpointUsage of(long keptBytes) {
    return new CheckpointUsage(keptBytes, keptBytes, false);
  }

  public CheckpointUsage plus(long bytes) {
    return new CheckpointUsage(keptBytes, sentBytes + bytes, isFull);
  }

  public CheckpointUsage full() {
    return new CheckpointUsage(keptBytes, sentBytes, true);
  }
}
