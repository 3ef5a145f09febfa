package dev.boostyard.engine;

import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** XGBoost's measures of how much a model uses a feature. */
public enum Importance {
  /** How many splits use the feature. */
  WEIGHT,
  /** The mean gain of those splits. */
  GAIN,
  /** The mean hessian sum of the rows that reach them. */
  COVER,
  TOTAL_GAIN,
  TOTAL_COVER;

  /** XGBoost's name for the measure, such as {@code total_gain}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  Map<String, Double> measure(Ensemble ensemble) {
    Map<Integer, DoubleSummaryStatistics> splits = new TreeMap<>();
    for (Ensemble.Member member : ensemble.members()) {
      Tree tree = member.tree();
      float[] amounts = this == GAIN || this == TOTAL_GAIN ? tree.gains() : tree.hessianSums();
      for (int node = 0; node < tree.size(); node++) {
        if (!tree.isLeaf(node)) {
          splits
              .computeIfAbsent(tree.features()[node], _ -> new DoubleSummaryStatistics())
              .accept(amounts[node]);
        }
      }
    }
    Map<String, Double> ranked = new LinkedHashMap<>();
    splits.entrySet().stream()
        .map(e -> Map.entry(ensemble.header().features().name(e.getKey()), score(e.getValue())))
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEachOrdered(e -> ranked.put(e.getKey(), e.getValue()));
    return Collections.unmodifiableMap(ranked);
  }

  private double score(DoubleSummaryStatistics splits) {
    return switch (this) {
      case WEIGHT -> (double) splits.getCount();
      case GAIN, COVER -> splits.getAverage();
      case TOTAL_GAIN, TOTAL_COVER -> splits.getSum();
    };
  }
}
