package dev.boostyard.engine;

import dev.boostyard.engine.internal.format.CheckpointFormat;
import dev.boostyard.engine.internal.model.SavedRounds;

/**
 * The trees and metrics of some consecutive rounds. Boosting only appends, so a run's checkpoints
 * do not overlap, and together they are all that {@link Trainer#resume} needs.
 */
public final class Checkpoint {
  private final SavedRounds saved;

  Checkpoint(SavedRounds saved) {
    this.saved = saved;
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws InvalidInputException if the bytes are damaged, or from another {@link
   *     Trainer#ARITHMETIC_VERSION}
   */
  public static Checkpoint fromBytes(byte[] bytes) {
    return new Checkpoint(CheckpointFormat.read(bytes));
  }

  public byte[] toBytes() {
    return CheckpointFormat.write(saved);
  }

  /** From 1, as {@link TrainingListener#onRound} counts. */
  public int firstRound() {
    return saved.first();
  }

  /** Inclusive. */
  public int lastRound() {
    return saved.first() + saved.rounds().size() - 1;
  }

  SavedRounds saved() {
    return saved;
  }
}
