package dev.boostyard.engine.internal.metric;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.objective.RiskSets;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.Team;

/** A metric of one set. Every node must evaluate it at the same time, and gets the same value. */
public interface Metric {
  static Metric of(MetricName name, Settings settings, Targets targets, Team team) {
    return switch (name.kind()) {
      case AUC, AUCPR ->
          targets.queries() == null
              ? new AreaUnderCurve(name.kind(), targets, team)
              : QueryMetric.of(name, settings, targets, team);
      case NDCG, MAP, PRE -> QueryMetric.of(name, settings, targets, team);
      case AMS -> new MedianSignificance(name.argument().orElseThrow(), targets, team);
      case COX_NLOGLIK -> {
        var risk = new RiskSets(targets, team);
        yield (margins, _) -> risk.negativeLogLikelihood(margins[0]);
      }
      default -> MeanLoss.of(name, settings, targets, team);
    };
  }

  /** Both arrays are {@code [output][row]}. The result is NaN where the metric is undefined. */
  double evaluate(float[][] margins, float[][] predictions);
}
