package dev.boostyard.engine.internal.model;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import java.util.List;

/**
 * Consecutive rounds of a run: what a checkpoint holds.
 *
 * @param first from 1, not counting the rounds of a continued model
 */
public record SavedRounds(Origin origin, int first, List<Round> rounds) {
  /**
   * What a round added to the model, and the metrics after it.
   *
   * @param trees each of weight 1: dart's weights are recomputed
   * @param biases under {@code lambdarank_unbiased}, each model's estimate after the round;
   *     otherwise empty
   */
  public record Round(List<Member> trees, List<MetricValue> metrics, List<PositionBias> biases) {
    public Round(List<Member> trees, List<MetricValue> metrics) {
      this(trees, metrics, List.of());
    }

    public static List<Member> treesOf(List<Round> rounds) {
      return rounds.stream().flatMap(round -> round.trees.stream()).toList();
    }
  }

  /**
   * Tells runs apart, by facts that later releases will state in the same way.
   *
   * @param baseScore the intercepts as text; estimated ones depend on every label and weight
   */
  public record Origin(String objective, long rows, int features, int outputs, String baseScore) {
    @Override
    public String toString() {
      return "%s on %s rows of %s features from base_score %s"
          .formatted(objective, rows, features, baseScore);
    }
  }

  public SavedRounds {
    rounds = List.copyOf(rounds);
  }
}
