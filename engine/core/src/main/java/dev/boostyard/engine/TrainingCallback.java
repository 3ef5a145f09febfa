package dev.boostyard.engine;

import dev.boostyard.engine.TrainingListener.MetricValue;
import java.util.List;
import java.util.Map;

/**
 * Steers a run between its rounds. To only follow one, use a {@link TrainingListener}.
 *
 * <p>Every node calls it on the training thread. What it throws ends training. A resumed run first
 * calls it again for the rounds of its checkpoints, so a callback need not save its state, but must
 * answer as it did before.
 */
public interface TrainingCallback {
  /** A run after one of its rounds. It is valid only during the call. */
  interface Progress {
    /** The round that has ended: from 0, and counting a continued model's rounds. */
    int iteration();

    /** Whether the round comes from a checkpoint, so that an earlier attempt has seen it. */
    boolean isRestored();

    /** The metrics after this round. */
    List<MetricValue> metrics();

    /** Those of all of this run's rounds, as in {@link TrainingResult#metrics}. */
    Map<String, Map<String, List<Double>>> history();

    /** All trees so far. */
    Model model();
  }

  /**
   * Chooses the learning rate of the next round, also for its folds. All nodes must choose alike.
   *
   * @param iteration from 0, and counting a continued model's rounds
   * @param eta the parameter's value, or what the callback before this one has made of it
   */
  default double eta(int iteration, double eta) {
    return eta;
  }

  /** Whether to end the run after this round. It ends if any callback on any node says so. */
  default boolean stopsAfter(Progress progress) {
    return false;
  }
}
