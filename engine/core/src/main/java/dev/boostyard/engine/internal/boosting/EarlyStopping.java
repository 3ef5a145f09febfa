package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.MetricDirection;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.model.Ensemble;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Watches one metric. Its value is the same on every node, so all stop at the same round. */
public final class EarlyStopping {
  private final int patience;
  private final Function<String, MetricDirection> directions;
  private int bestIteration = -1;
  private double bestScore = Double.NaN;
  private String subject = "";

  public EarlyStopping(int patience, Function<String, MetricDirection> directions) {
    this.directions = directions;
    this.patience = patience;
  }

  /**
   * Takes a round's value, and says whether to stop.
   *
   * @param iteration from 0, counting the rounds of a continued model
   */
  public boolean stopsAfter(int iteration, MetricValue watched) {
    double score = watched.value();
    boolean higherIsBetter = directions.apply(watched.metric()) == MetricDirection.MAXIMIZE;
    boolean improves =
        Double.isFinite(bestScore)
            ? (higherIsBetter ? score > bestScore : score < bestScore)
            : Double.isFinite(score);
    if (improves || bestIteration < 0) {
      bestIteration = iteration;
      bestScore = score;
    }
    subject = watched.metric() + " of " + watched.set();
    return iteration - bestIteration >= patience;
  }

  public int bestIteration() {
    return bestIteration;
  }

  /** Records the best round in the model. */
  public Ensemble conclude(Ensemble model) {
    if (!Double.isFinite(bestScore)) {
      throw DATA.error(
          ("early stopping watches %s, which was %s from the first round on; choose another"
                  + " eval_metric, or a set that suits it, such as one with every class for auc")
              .formatted(subject, bestScore));
    }
    Map<String, String> attributes = new HashMap<>(model.header().attributes());
    attributes.put("best_iteration", Integer.toString(bestIteration));
    attributes.put("best_score", Double.toString(bestScore));
    return new Ensemble(model.header().withAttributes(attributes), model.rounds());
  }
}
