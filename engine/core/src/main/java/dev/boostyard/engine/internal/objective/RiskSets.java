package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.dataset.WholeSet;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;

/**
 * Cox's partial likelihood. A label's size is a time; it is positive for an event and negative for
 * censoring. Each event is compared with all rows still at risk, on any node, so every node walks
 * the whole set in the same order, and so rounds alike.
 */
public final class RiskSets {
  private final WholeSet set;
  private final float[] labels;
  private final float[] weights;

  /** Positions in the whole set by ascending time; ties keep the dataset's order. */
  private final int[] byTime;

  /** The derivatives by position in the whole set, before weighting. */
  record Slopes(float[] gradients, float[] hessians) {}

  public RiskSets(Targets targets, ExecutionContext context) {
    set = new WholeSet(targets, context, "Cox regression");
    labels = set.gather(targets.labelOf(0));
    weights = set.gatherWeights(targets);
    float[] negatedTimes = new float[labels.length];
    for (int i = 0; i < labels.length; i++) {
      negatedTimes[i] = -Math.abs(labels[i]);
    }
    byTime = FloatKeys.descendingOrder(negatedTimes, 0, labels.length);
  }

  int positionOf(int row) {
    return set.positionOf(row);
  }

  /** The weighted mean, over events, of the negative log partial likelihood. */
  public double negativeLogLikelihood(float[] localMargins) {
    float[] margins = set.gather(localMargins);
    double[] atRisk = atRisk(hazards(margins));
    double loss = 0;
    double events = 0;
    for (int i : byTime) {
      if (labels[i] > 0) {
        loss += weights[i] * (PortableMath.log(atRisk[i]) - margins[i]);
        events += weights[i];
      }
    }
    return loss / events;
  }

  Slopes differentiate(float[] localMargins) {
    double[] hazards = hazards(set.gather(localMargins));
    double[] atRisk = atRisk(hazards);
    var slopes = new Slopes(new float[labels.length], new float[labels.length]);
    double exposure = 0;
    double squaredExposure = 0;
    for (int i : byTime) {
      double event = labels[i] > 0 ? 1 : 0;
      double step = event / atRisk[i];
      // As w repeated rows, the copies would have passed 1, 2, …, w of their own events.
      double own = Math.min(weights[i], (weights[i] + 1.0) / 2);
      double expected = hazards[i] * (exposure + own * step);
      double squared = hazards[i] * hazards[i] * (squaredExposure + own * step * step);
      slopes.gradients[i] = (float) (expected - event);
      slopes.hessians[i] = (float) Math.max(expected - squared, 0);
      exposure += weights[i] * step;
      squaredExposure += weights[i] * step * step;
    }
    return slopes;
  }

  private static double[] hazards(float[] margins) {
    double[] hazards = new double[margins.length];
    Arrays.setAll(hazards, i -> PortableMath.exp((double) margins[i]));
    return hazards;
  }

  /** For each row, the weighted hazard of all rows whose time is at least its own. */
  private double[] atRisk(double[] hazards) {
    double[] atRisk = new double[hazards.length];
    double sum = 0;
    for (int end = byTime.length, start = end; end > 0; end = start) {
      float time = Math.abs(labels[byTime[end - 1]]);
      for (; start > 0 && Math.abs(labels[byTime[start - 1]]) == time; start--) {
        sum += weights[byTime[start - 1]] * hazards[byTime[start - 1]];
      }
      for (int tied = start; tied < end; tied++) {
        atRisk[byTime[tied]] = sum;
      }
    }
    return atRisk;
  }
}
