package dev.boostyard.engine;

import dev.boostyard.engine.internal.boosting.History;
import java.time.Duration;
import java.util.function.Consumer;

/** Hands the rounds since the last checkpoint to a sink, when enough time has passed. */
final class CheckpointSchedule {
  /** What the user of a trainer asked for. */
  record Request(Duration every, Consumer<Checkpoint> sink) {}

  private final Request request;
  private final History history;
  private int savedRounds;
  private long savedAt = System.nanoTime();

  CheckpointSchedule(Request request, History history) {
    this.request = request;
    this.history = history;
    this.savedRounds = history.rounds();
  }

  void afterRound() {
    if (Duration.ofNanos(System.nanoTime() - savedAt).compareTo(request.every) >= 0) {
      request.sink.accept(new Checkpoint(history.after(savedRounds)));
      savedRounds = history.rounds();
      savedAt = System.nanoTime();
    }
  }
}
