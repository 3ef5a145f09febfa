package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.metric.Metric;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.Team;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The metrics of one set. */
final class Scoreboard {
  private final String set;
  private final Link link;
  private final Team team;
  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private float[][] predictions = new float[0][];

  Scoreboard(String set, Targets targets, Settings settings, Link link, Team team) {
    this.set = set;
    this.link = link;
    this.team = team;
    for (MetricName name : ObjectiveSettings.metrics(settings)) {
      metrics.put(name.text(), Metric.of(name, settings, targets, team));
    }
  }

  /** Asks for the margins, which may cost a copy from a device, only if there is a metric. */
  List<MetricValue> evaluate(Supplier<float[][]> currentMargins) {
    List<MetricValue> values = new ArrayList<>();
    if (!metrics.isEmpty()) {
      float[][] margins = currentMargins.get();
      float[][] predicted = link == Link.IDENTITY ? margins : predict(margins);
      metrics.forEach(
          (name, metric) ->
              values.add(new MetricValue(set, name, metric.evaluate(margins, predicted))));
    }
    return values;
  }

  private float[][] predict(float[][] margins) {
    if (predictions.length == 0) {
      predictions = new float[margins.length][margins[0].length];
    }
    team.forRows(
        margins[0].length,
        (from, to, _) -> {
          for (int output = 0; output < margins.length; output++) {
            System.arraycopy(margins[output], from, predictions[output], from, to - from);
          }
          link.toPredictions(predictions, from, to);
        });
    return predictions;
  }
}
