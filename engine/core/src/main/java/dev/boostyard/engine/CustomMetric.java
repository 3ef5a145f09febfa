package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import java.util.function.ToDoubleFunction;

/**
 * A metric of your own. It is reported after those of {@code eval_metric}, so early stopping
 * watches the last one that a spec is given.
 *
 * <p>It is called once a round for each set, with all of the set's rows on every node of a gang, so
 * it need not be a sum over rows. With folds, several threads may call it at once.
 *
 * @param name what it is reported as
 * @param score may return NaN where the metric is undefined; what it throws ends training
 */
public record CustomMetric(
    String name, MetricDirection direction, ToDoubleFunction<ScoredRows> score) {
  public CustomMetric {
    if (name.isBlank() || MetricDirection.of(name).isPresent()) {
      throw PARAMETER.errorIn(
          "metric",
          "a custom metric is named '%s'; give it a name that no built-in metric has"
              .formatted(Excerpt.of(name)));
    }
  }
}
