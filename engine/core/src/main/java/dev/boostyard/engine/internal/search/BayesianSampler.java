package dev.boostyard.engine.internal.search;

import static java.util.stream.Collectors.toCollection;

import dev.boostyard.engine.Trial;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.math.SpecialFunctions;
import dev.boostyard.engine.internal.metric.Scores;
import dev.boostyard.engine.internal.search.GaussianProcess.Belief;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Begins with good starting points. After those, it fits a {@link GaussianProcess} to the trials'
 * losses and another to their work, and proposes what promises most improvement for its cost.
 */
record BayesianSampler(Space space, List<Map<String, Object>> startingPoints, Randomness random)
    implements Sampler {

  /** Fitting takes time by the cube of the trials, so it leaves out the worst. */
  private static final int MOST_FITTED = 80;

  private static final int CANDIDATES = 600;

  /** Most candidates are drawn near so many of the best trials. */
  private static final int PARENTS = 4;

  /** Dividing by all of the work would keep a search among its cheapest trials. */
  private static final double WORK_EXPONENT = 0.5;

  @Override
  public List<Map<String, Object>> propose(List<Trial> tried, int count) {
    List<Trial> ranked = Trial.ranked(tried).stream().limit(MOST_FITTED).toList();
    Stream<Map<String, Object>> preferred =
        ranked.size() < 2 ? starts() : mostPromising(ranked, tried, count).stream();
    return Stream.concat(preferred, new RandomSampler(space, random).propose(tried, count).stream())
        .filter(space.triedBy(tried)::add)
        .limit(count)
        .toList();
  }

  private Stream<Map<String, Object>> starts() {
    return IntStream.range(0, startingPoints.size())
        .mapToObj(
            i -> space.at(space.pointOf(startingPoints.get(i), space.draw(random.split(~i)))));
  }

  private List<Map<String, Object>> mostPromising(
      List<Trial> ranked, List<Trial> tried, int count) {
    List<double[]> points = ranked.stream().map(trial -> pointOf(trial.parameters())).toList();
    double[] losses = standardized(warpedLosses(ranked));
    var process = GaussianProcess.fit(space.axes(), points, losses);
    var work =
        process.given(
            centred(
                ranked.stream()
                    .mapToDouble(trial -> StrictMath.log(trial.work() + 1.0))
                    .toArray()));
    double best =
        points.stream().map(process.given(losses)).mapToDouble(Belief::mean).min().orElseThrow();

    List<double[]> candidates = candidates(points, tried);
    List<Map<String, Object>> chosen = new ArrayList<>();
    while (chosen.size() < count && !candidates.isEmpty()) {
      var belief = process.given(losses);
      double[] promise =
          candidates.stream()
              .mapToDouble(
                  point ->
                      expectedImprovement(belief.apply(point), best)
                          * StrictMath.exp(-WORK_EXPONENT * work.apply(point).mean()))
              .toArray();
      double[] point = candidates.remove(indexOfLargest(promise));
      chosen.add(space.at(point));
      // Taking the point to score as expected sends the rest of the batch elsewhere.
      losses = Arrays.copyOf(losses, losses.length + 1);
      losses[losses.length - 1] = Math.max(best, belief.apply(point).mean());
      process = process.with(point);
    }
    return chosen;
  }

  private double[] pointOf(Map<String, Object> parameters) {
    return space.pointOf(parameters, new double[space.axes().size()]);
  }

  /** Points that have not been tried, each moved to where its rounded values lie. */
  private List<double[]> candidates(List<double[]> bestFirst, List<Trial> tried) {
    Randomness ofBatch = random.split("candidates").split(tried.size());
    return IntStream.range(0, CANDIDATES)
        .mapToObj(
            i ->
                i % 4 == 0
                    ? space.draw(ofBatch.split(i))
                    : near(
                        bestFirst.get(i / 4 % Math.min(PARENTS, bestFirst.size())),
                        ofBatch.split(i)))
        .map(space::at)
        .filter(space.triedBy(tried)::add)
        .map(this::pointOf)
        .collect(toCollection(ArrayList::new));
  }

  /** Moves about half of the positions, by up to 0.5 and mostly by less. */
  private static double[] near(double[] parent, Randomness draws) {
    double[] point = parent.clone();
    for (int axis = 0; axis < point.length; axis++) {
      Randomness own = draws.split(axis);
      double step = own.uniform(0) < 0.5 ? (own.uniform(1) - own.uniform(2)) / 2 : 0;
      point[axis] = Math.clamp(point[axis] + step, 0, 1);
    }
    return point;
  }

  /** A logarithm keeps a few very bad trials from hiding the differences among the good ones. */
  private static double[] warpedLosses(List<Trial> ranked) {
    double least = ranked.getFirst().loss();
    double typical = finalLoss(ranked.get(ranked.size() / 2)) - least;
    double floor =
        typical > 0 ? typical : Math.max(ranked.getLast().loss() - least, Double.MIN_NORMAL);
    return ranked.stream()
        .mapToDouble(trial -> StrictMath.log(Math.max(finalLoss(trial) - least, 0) + floor))
        .toArray();
  }

  /** A pruned trial would have gained about as much again as in the second half of its rounds. */
  private static double finalLoss(Trial trial) {
    if (trial.status() != Trial.Status.PRUNED || trial.curve().isEmpty()) {
      return trial.loss();
    }
    Trial.Point middle = trial.curve().get(trial.curve().size() / 2);
    return trial.loss()
        - (middle.round() < trial.rounds() ? Math.abs(middle.mean() - trial.score()) : 0);
  }

  private static double[] centred(double[] values) {
    double mean = Scores.of(Arrays.stream(values).boxed().toList()).mean();
    return Arrays.stream(values).map(value -> value - mean).toArray();
  }

  private static double[] standardized(double[] values) {
    double spread = Scores.of(Arrays.stream(values).boxed().toList()).spread();
    return Arrays.stream(centred(values)).map(value -> value / Math.max(spread, 1e-9)).toArray();
  }

  private static double expectedImprovement(Belief loss, double best) {
    double z = Math.clamp((best - loss.mean()) / loss.deviation(), -30, 30);
    return loss.deviation()
        * (z * SpecialFunctions.normalDistribution(z) + SpecialFunctions.normalDensity(z));
  }

  private static int indexOfLargest(double[] values) {
    int largest = 0;
    for (int i = 1; i < values.length; i++) {
      largest = values[i] > values[largest] ? i : largest;
    }
    return largest;
  }
}
