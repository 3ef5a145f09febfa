package dev.boostyard.collective;

import java.math.BigDecimal;
import java.time.Duration;

/** The deadlines of a gang; {@link SocketCollective.Builder} explains each. */
record Timeouts(Duration join, Duration silence, Duration exchange) {
  Duration pingInterval() {
    return Duration.ofMillis(Math.clamp(silence.toMillis() / 10, 1, 500));
  }

  static String describe(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
  }
}
