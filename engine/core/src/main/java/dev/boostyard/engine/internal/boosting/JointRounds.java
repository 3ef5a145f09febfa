package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.Folds;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.metric.Scores;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Joins a round of the model of all rows with the same round of each fold, so that the history and
 * its checkpoints hold them as one:
 *
 * <pre>
 *   trees     | all rows | fold 1 | fold 2 | …
 *   metrics   | train, evaluation sets | fold_1 | fold_2 | … | cv_std | cv
 * </pre>
 *
 * <p>The mean comes last, where early stopping looks. Without folds, a round stays as it is.
 */
record JointRounds(int folds) {

  /** The model of all rows comes first. */
  Round join(List<Round> parts) {
    if (folds == 0) {
      return parts.getFirst();
    }
    List<MetricValue> metrics = new ArrayList<>();
    parts.forEach(part -> metrics.addAll(part.metrics()));
    List<Round> ofFolds = parts.subList(1, parts.size());
    List<MetricValue> means = new ArrayList<>();
    for (int i = 0; i < ofFolds.getFirst().metrics().size(); i++) {
      int metric = i;
      String name = ofFolds.getFirst().metrics().get(metric).metric();
      var scores =
          Scores.of(ofFolds.stream().map(fold -> fold.metrics().get(metric).value()).toList());
      metrics.add(new MetricValue(Folds.SPREAD_SET, name, scores.spread()));
      means.add(new MetricValue(Folds.MEAN_SET, name, scores.mean()));
    }
    metrics.addAll(means);
    return new Round(
        parts.stream().flatMap(part -> part.trees().stream()).toList(),
        List.copyOf(metrics),
        parts.stream().flatMap(part -> part.biases().stream()).toList());
  }

  /** One fold's part, or with 0 that of the model of all rows. */
  Round part(Round joint, int fold) {
    int treesEach = joint.trees().size() / (folds + 1);
    Predicate<String> isOwn =
        set -> fold == 0 ? folds == 0 || !Folds.takesName(set) : set.equals(Folds.setOf(fold));
    return new Round(
        joint.trees().subList(fold * treesEach, (fold + 1) * treesEach),
        joint.metrics().stream().filter(value -> isOwn.test(value.set())).toList(),
        joint.biases().stream().skip(fold).limit(1).toList());
  }
}
