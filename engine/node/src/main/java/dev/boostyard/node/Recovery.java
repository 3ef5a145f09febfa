package dev.boostyard.node;

import dev.boostyard.engine.Checkpoint;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.Trial;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Where an attempt takes over from earlier ones, and where it leaves its own work for the next. */
public record Recovery(List<Trial> trials, List<Checkpoint> earlier, Consumer<Checkpoint> sink) {
  /** With the way to the database, a failure then costs less than two seconds of boosting. */
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(1);

  /** All ranks hold the same rounds, so only rank 0 saves them. */
  Trainer applyTo(Trainer trainer, int rank, Consumer<String> log) {
    Trainer resumed = trainer.resumeSearch(trials).resume(earlier);
    if (rank != 0) {
      return resumed;
    }
    if (!trials.isEmpty()) {
      log.accept("resuming with " + trials.size() + " of the trials ended");
    }
    if (!earlier.isEmpty()) {
      log.accept("resuming after round " + earlier.getLast().lastRound());
    }
    return resumed.checkpoints(CHECKPOINT_INTERVAL, sink);
  }
}
