package dev.boostyard.node;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.Trial;
import java.util.List;
import java.util.function.Supplier;

/** Hears how a node is getting on. */
public interface NodeListener {
  void onLog(String line);

  /** A round's line of the log. It is written out on demand, as a terminal shows few of them. */
  default void onRoundLine(int round, int total, Supplier<RoundLine> line) {
    onLog(line.get().toString());
  }

  /** Some of the node's data goes to its disk. */
  default void onSpill(String line) {
    onLog(line);
  }

  /** The node has begun joining, reading, binning, searching or boosting. */
  default void onPhase(String phase) {}

  /** Only on rank 0, and perhaps before a trial with a lower number. */
  default void onTrial(Trial trial, int total) {}

  /** Only on rank 0. */
  default void onRound(int round, int total, List<MetricValue> metrics) {}
}
