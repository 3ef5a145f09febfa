package dev.boostyard.sdk;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Waits for something on the service, which may restart meanwhile. */
final class Polling {
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  /** Even the last look must have time to be answered. */
  private static final Duration SHORTEST_LOOK = Duration.ofSeconds(5);

  private Polling() {}

  /** Returns the first state that is awaited, or else the last one before the timeout. */
  static <T> T until(
      Rest rest, String route, Class<T> type, Duration timeout, Predicate<T> awaited) {
    Deadline deadline = new Deadline(timeout);
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause * 3 / 2, LONGEST_PAUSE_MILLIS)) {
      T state =
          Retries.until(
              deadline,
              () -> {
                Duration look = Collections.max(List.of(deadline.left(), SHORTEST_LOOK));
                return rest.read(rest.request(route, look), type);
              });
      if (awaited.test(state) || deadline.hasPassed()) {
        return state;
      }
      deadline.pause(pause);
    }
  }
}
