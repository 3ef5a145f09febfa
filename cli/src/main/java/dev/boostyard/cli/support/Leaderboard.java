package dev.boostyard.cli.support;

import dev.boostyard.node.TrialLine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The best trials of a search so far, as its log tells them. */
final class Leaderboard {
  private static final int PLACES = 5;

  private static final Comparator<TrialLine> BEST_FIRST =
      Comparator.comparingDouble((TrialLine trial) -> trial.loss().orElseThrow())
          .thenComparingInt(TrialLine::number);

  /** By number, since an attempt may repeat a trial. */
  private final Map<Integer, TrialLine> ended = new HashMap<>();

  private int total;

  void add(TrialLine trial) {
    ended.put(trial.number(), trial);
    total = trial.total();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("%d of up to %d trials have ended; the best so far:".formatted(ended.size(), total));
    ended.values().stream()
        .filter(trial -> trial.loss().isPresent())
        .sorted(BEST_FIRST)
        .limit(PLACES)
        .forEachOrdered(trial -> lines.add("%5d  %s".formatted(trial.number(), trial.outcome())));
    return lines;
  }
}
