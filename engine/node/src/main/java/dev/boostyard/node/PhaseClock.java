package dev.boostyard.node;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Adds up the time that a node spends in each phase. */
final class PhaseClock {
  private final Map<String, Long> nanosByPhase = new LinkedHashMap<>();
  private String phase = "";
  private long since;

  void enter(String next) {
    long now = System.nanoTime();
    if (!phase.isEmpty()) {
      nanosByPhase.merge(phase, now - since, Long::sum);
    }
    phase = next;
    since = now;
  }

  /** Returns a line such as {@code seconds: reading=1.204 binning=0.450 boosting=6.013}. */
  String stop() {
    enter("");
    var line = new StringBuilder("seconds:");
    nanosByPhase.forEach(
        (name, nanos) -> line.append(String.format(Locale.ROOT, " %s=%.3f", name, nanos / 1e9)));
    return line.toString();
  }
}
