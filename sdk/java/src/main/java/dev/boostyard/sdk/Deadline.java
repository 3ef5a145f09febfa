package dev.boostyard.sdk;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/** The end of a wait. Setting the machine's clock does not move it. */
final class Deadline {
  static final Duration NEVER = ChronoUnit.MILLENNIA.getDuration();

  private final long start = System.nanoTime();
  private final Duration length;

  Deadline(Duration length) {
    this.length = length;
  }

  Duration left() {
    Duration left = length.minusNanos(System.nanoTime() - start);
    return left.isNegative() ? Duration.ZERO : left;
  }

  boolean hasPassed() {
    return left().isZero();
  }

  /** Sleeps, but not past the deadline. */
  void pause(long millis) {
    Rest.pause(Collections.min(List.of(Duration.ofMillis(millis), left().plusMillis(1))));
  }
}
