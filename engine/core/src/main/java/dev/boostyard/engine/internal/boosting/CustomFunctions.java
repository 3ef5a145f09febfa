package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.CustomMetric;
import dev.boostyard.engine.CustomObjective;
import dev.boostyard.engine.MetricDirection;
import dev.boostyard.engine.ScoredRows;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.model.Link;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The user's own objective and metrics. */
public record CustomFunctions(
    @Nullable CustomObjective objective, List<CustomMetric> metrics, Arguments arguments) {
  /** Makes what they are called with, whose constructor is not public. */
  public interface Arguments {
    ScoredRows of(String set, int iteration, Targets targets, float[][] margins, Link link);
  }

  /** Of a built-in metric, or one of these. */
  MetricDirection directionOf(String metric) {
    return metrics.stream()
        .filter(custom -> custom.name().equals(metric))
        .map(CustomMetric::direction)
        .findFirst()
        .or(() -> MetricDirection.of(metric))
        .orElseThrow(History::ofOtherData);
  }
}
