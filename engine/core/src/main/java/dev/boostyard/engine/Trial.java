package dev.boostyard.engine;

import dev.boostyard.engine.internal.metric.Scores;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.Settings;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One set of parameters that a search has tried. All but {@code seconds} is the same on any gang.
 *
 * @param number from 1
 * @param parameters those that the search chose, by main name
 * @param rounds the best round, from 1; 0 if the trial failed
 * @param scores of each fold at that round, or of the one evaluation set
 * @param curve at some rounds, the last and the best among them
 * @param work about how many additions its trees took
 * @param seconds how long the search had run when the trial ended
 * @param error why it failed
 */
public record Trial(
    int number,
    Status status,
    Map<String, Object> parameters,
    String metric,
    int rounds,
    List<Double> scores,
    List<Point> curve,
    long work,
    double seconds,
    @Nullable String error) {

  /** How a trial ended. */
  public enum Status {
    COMPLETE,
    /** It was given up, as it was not going to beat an earlier one. */
    PRUNED,
    FAILED
  }

  /** The mean and standard deviation of the folds' scores after a round. */
  public record Point(int round, double mean, double spread) {}

  public Trial {
    parameters = Settings.parse(parameters).given(); // A stored 1.0 may have come back as 1.
    scores = List.copyOf(scores);
    curve = List.copyOf(curve);
  }

  /** The mean of {@link #scores}; NaN if the trial failed. */
  public double score() {
    return Scores.of(scores).mean();
  }

  /** Their standard deviation. */
  public double spread() {
    return Scores.of(scores).spread();
  }

  /** The score, negated where higher is better. */
  public double loss() {
    return MetricName.parse(metric).kind().higherIsBetter() ? -score() : score();
  }

  /** Those that have a score, the best first, and of equal ones the earlier. */
  public static List<Trial> ranked(Collection<Trial> trials) {
    return trials.stream()
        .filter(trial -> trial.status != Status.FAILED)
        .sorted(Comparator.comparingDouble(Trial::loss).thenComparingInt(Trial::number))
        .toList();
  }
}
