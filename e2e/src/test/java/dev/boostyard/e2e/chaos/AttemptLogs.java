package dev.boostyard.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.LogLine;
import dev.boostyard.node.RoundLine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Reads from a job's log which rounds each attempt trained. */
record AttemptLogs(List<LogLine> log) {
  private static final String RESUMING = "resuming after round ";

  long resumptions() {
    return log.stream().filter(line -> line.text().startsWith(RESUMING)).count();
  }

  /**
   * Checks that no line is lost or doubled, and returns how much boosting each interruption cost:
   * the time from the last round that was kept to the last that was logged.
   */
  List<Duration> verify() {
    assertThat(log.stream().map(LogLine::number).toList())
        .isEqualTo(LongStream.rangeClosed(1, log.size()).boxed().toList());
    List<Duration> costs = new ArrayList<>();
    NavigableMap<Integer, Instant> rounds = new TreeMap<>();
    int attempt = 0;
    int resumedAfter = 0;
    for (LogLine line : log) {
      if (line.text().startsWith(RESUMING)) {
        resumedAfter = Integer.parseInt(line.text().substring(RESUMING.length()));
      }
      int round = RoundLine.parse(line.text()).map(RoundLine::round).orElse(0);
      if (round == 0) {
        continue;
      }
      if (line.attempt() != attempt) {
        assertThat(line.attempt()).as("%s", line).isGreaterThan(attempt);
        assertThat(round).as("%s", line).isEqualTo(resumedAfter + 1);
        if (!rounds.isEmpty()) {
          assertThat(resumedAfter).as("%s", line).isLessThanOrEqualTo(rounds.lastKey());
          Instant kept = rounds.ceilingEntry(resumedAfter).getValue();
          costs.add(Duration.between(kept, rounds.lastEntry().getValue()));
        }
        attempt = line.attempt();
        rounds.clear();
      } else {
        assertThat(round).as("%s", line).isEqualTo(rounds.lastKey() + 1);
      }
      rounds.put(round, line.time());
    }
    assertThat(rounds).isNotEmpty();
    return costs;
  }
}
