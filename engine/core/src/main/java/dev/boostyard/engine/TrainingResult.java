package dev.boostyard.engine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a run produced. It is the same on every node. */
public final class TrainingResult {
  private final Model model;
  private final Map<String, Map<String, List<Double>>> metrics;
  private final Parameters parameters;
  private final @Nullable OutOfFold outOfFold;
  private final List<Trial> trials;

  TrainingResult(
      Model model,
      Map<String, Map<String, List<Double>>> metrics,
      Parameters parameters,
      @Nullable OutOfFold outOfFold,
      List<Trial> trials) {
    this.model = model;
    this.metrics = metrics;
    this.parameters = parameters;
    this.outOfFold = outOfFold;
    this.trials = List.copyOf(trials);
  }

  /** Trained on all rows, also after cross-validation or a search. */
  public Model model() {
    return model;
  }

  /**
   * By set and metric, the value after each of this run's rounds: XGBoost's {@code evals_result}.
   * Cross-validation adds the sets that {@link Folds} names.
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

  /** Present if the spec asked for it. */
  public Optional<OutOfFold> outOfFold() {
    return Optional.ofNullable(outOfFold);
  }

  /** A search's trials, by number. */
  public List<Trial> trials() {
    return trials;
  }

  /** The trial that the model was trained as. Its score is the best of many, and so optimistic. */
  public Optional<Trial> winner() {
    return Trial.ranked(trials).stream().findFirst();
  }
}
