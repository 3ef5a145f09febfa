package dev.boostyard.engine;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** What a run produced. It is the same on every node. */
public final class TrainingResult {
  private final Model model;
  private final Map<String, Map<String, List<Double>>> metrics;
  private final Parameters parameters;

  TrainingResult(
      Model model, Map<String, Map<String, List<Double>>> metrics, Parameters parameters) {
    this.model = model;
    this.metrics = metrics;
    this.parameters = parameters;
  }

  public Model model() {
    return model;
  }

  /**
   * By set and metric, the value after each of this run's rounds: XGBoost's {@code evals_result}.
   */
  public Map<String, Map<String, List<Double>>> metrics() {
    return metrics;
  }

  /** With early stopping, the best round: from 0, and counting a continued model's rounds. */
  public OptionalInt bestIteration() {
    return model.bestIteration();
  }

  /** The parameters as they were used, with the objective and the number of classes settled. */
  public Parameters parameters() {
    return parameters;
  }
}
