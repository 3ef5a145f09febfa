package dev.boostyard.engine.internal.search;

import static dev.boostyard.engine.internal.params.ParameterTable.ETA;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.Trial;
import dev.boostyard.engine.internal.boosting.History;
import dev.boostyard.engine.internal.metric.Scores;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows the mean of a trial's folds, round by round, and says when and how the trial ends. */
public final class TrialCurve {
  private static final int POINTS_KEPT = 40;

  // A trial is judged once eta times its rounds has reached the first of these, and its work the
  // second, as a share of its rival's. Shallow trees start slowly, and cost little.
  private static final double LEAST_PROGRESS = 2;
  private static final double LEAST_WORK = 0.3;

  /** Without a given patience, a trial waits as many rounds as make this much progress. */
  private static final double PATIENCE = 3;

  private final Proposal proposal;
  private final MetricName metric;
  private final int mostRounds;
  private final int patience;
  private final double eta;
  private final List<List<Double>> scores = new ArrayList<>();

  /** After each round, the least loss so far. */
  private final List<Double> leastLosses = new ArrayList<>();

  private int bestRound;
  private long work;
  private Trial.@Nullable Status status;
  private @Nullable String error;

  public TrialCurve(Proposal proposal, Settings settings, History.Limits limits) {
    this.proposal = proposal;
    metric = ObjectiveSettings.metrics(settings).getLast();
    mostRounds = limits.rounds();
    eta = settings.get(ETA);
    patience = limits.patience().orElse(Math.clamp(Math.round(PATIENCE / eta), 10, 200));
  }

  public boolean hasEnded() {
    return status != null;
  }

  /** Takes the next round of each {@link TrialFold}. */
  public void add(List<Round> folds) {
    scores.add(folds.stream().map(TrialFold::scoreOf).toList());
    work += folds.stream().mapToLong(TrialFold::workOf).sum();
    double mean = Scores.of(scores.getLast()).mean();
    double loss = metric.kind().higherIsBetter() ? -mean : mean;
    double least = leastLosses.isEmpty() ? Double.POSITIVE_INFINITY : leastLosses.getLast();
    if (Double.isFinite(loss) && loss < least) {
      bestRound = scores.size();
      least = loss;
    }
    leastLosses.add(least);

    if (scores.size() - bestRound >= patience || scores.size() == mostRounds) {
      status = Trial.Status.COMPLETE;
    } else if (bestRound > 0 && isHopeless()) {
      status = Trial.Status.PRUNED;
    }
    if (hasEnded() && bestRound == 0) {
      fail(
          "its %s was %s from the first round on; choose a metric that suits every fold, such as logloss where one has a single class"
              .formatted(metric.text(), mean));
    }
  }

  /**
   * Curves flatten, so a trial is given up if it would still lose after gaining three times again
   * what the second half of its rounds has gained. That treats low and high rates alike.
   */
  private boolean isHopeless() {
    Trial rival = proposal.rival();
    int rounds = scores.size();
    if (rival == null || rounds < 10 || rounds * eta < LEAST_PROGRESS) {
      return false;
    }
    double now = leastLosses.getLast();
    double gained = leastLosses.get(rounds / 2) - now;
    return (double) work >= LEAST_WORK * (double) rival.work() && now - 3 * gained > rival.loss();
  }

  public void fail(String cause) {
    status = Trial.Status.FAILED;
    error = cause;
    bestRound = 0;
  }

  public Trial toTrial(double seconds) {
    int step = Math.ceilDiv(scores.size() + 1, POINTS_KEPT);
    List<Trial.Point> curve =
        IntStream.rangeClosed(1, scores.size())
            .filter(
                round -> (round - 1) % step == 0 || round == bestRound || round == scores.size())
            .mapToObj(this::pointAt)
            .filter(point -> Double.isFinite(point.spread()))
            .toList();
    return new Trial(
        proposal.number(),
        requireNonNull(status),
        proposal.parameters(),
        metric.text(),
        bestRound,
        bestRound == 0 ? List.of() : scores.get(bestRound - 1),
        curve,
        work,
        seconds,
        error);
  }

  private Trial.Point pointAt(int round) {
    Scores ofRound = Scores.of(scores.get(round - 1));
    return new Trial.Point(round, ofRound.mean(), ofRound.spread());
  }
}
