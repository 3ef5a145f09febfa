package dev.boostyard.store.jobs;

import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import org.hibernate.annotations.EmbeddedColumnNaming;

/** How far a job's checkpoints reach, and how large they are. */
@Embeddable
public class CheckpointState {
  private int resumeRound;
  private int checkpointRound;

  @Embedded
  @EmbeddedColumnNaming("checkpoint_%s")
  private CheckpointUsage checkpointUsage = CheckpointUsage.of(0);

  void startAttempt() {
    resumeRound = checkpointRound;
    checkpointUsage = CheckpointUsage.of(checkpointUsage.keptBytes());
  }

  /** The last round that the current attempt did not have to train. */
  public int resumeRound() {
    return resumeRound;
  }

  /** The last round of the last whole checkpoint. */
  public int round() {
    return checkpointRound;
  }

  public void setRound(int round) {
    checkpointRound = round;
  }

  public CheckpointUsage usage() {
    return checkpointUsage;
  }

  public void setUsage(CheckpointUsage usage) {
    checkpointUsage = usage;
  }
}
