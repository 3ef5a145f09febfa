package dev.boostyard.engine;

import dev.boostyard.engine.internal.params.MetricName;
import java.util.Arrays;
import java.util.Optional;

/** Which values of an evaluation metric are the better ones. */
public enum MetricDirection {
  MINIMIZE,
  MAXIMIZE;

  /** Takes a name such as {@code auc} or {@code ndcg@5-}; empty unless it is a built-in metric. */
  public static Optional<MetricDirection> of(String metric) {
    String id = metric.replaceFirst("@.*|-$", "");
    return Arrays.stream(MetricName.Kind.values())
        .filter(kind -> kind.id().equals(id))
        .map(kind -> kind.higherIsBetter() ? MAXIMIZE : MINIMIZE)
        .findAny();
  }
}
