package dev.boostyard.cli.jobs;

import dev.boostyard.cli.support.Listing;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job's metrics, with a row for each round. */
final class MetricsTable {
  private MetricsTable() {}

  static void print(Map<String, Map<String, List<@Nullable Double>>> metrics, PrintStream out) {
    var table = new Listing<Integer>().column("ROUND", round -> round + 1);
    int rounds = 0;
    for (var set : metrics.entrySet()) {
      for (var metric : set.getValue().entrySet()) {
        List<@Nullable Double> curve = metric.getValue();
        rounds = Math.max(rounds, curve.size());
        table.column(
            Listing.text(set.getKey() + "-" + metric.getKey()),
            round -> round < curve.size() ? curve.get(round) : null);
      }
    }
    table.print(IntStream.range(0, rounds).boxed().toList(), out);
  }
}
