package dev.boostyard.engine.internal.metric;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.dataset.WholeSet;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.support.ExecutionContext;

/**
 * {@code ams@ratio}: the approximate median significance of the signal among the top share of rows.
 * A ratio of 0 or 1 takes the best threshold.
 */
final class MedianSignificance implements Metric {
  static final double BACKGROUND_PRIOR = 10;

  private final float ratio;
  private final WholeSet set;
  private final float[] labels;
  private final float[] weights;

  MedianSignificance(double ratio, Targets targets, ExecutionContext context) {
    this.ratio = (float) ratio;
    this.set = new WholeSet(targets, context, "ams");
    this.labels = set.gather(targets.labelOf(0));
    this.weights = set.gatherWeights(targets);
  }

  @Override
  public double evaluate(float[][] margins, float[][] predictions) {
    float[] scores = set.gather(predictions[0]);
    int[] order = FloatKeys.descendingOrder(scores, 0, scores.length);
    int top = (int) (ratio * order.length);
    boolean searches = top == 0 || top >= order.length;
    double signal = 0;
    double background = BACKGROUND_PRIOR;
    double best = 0;
    for (int rank = 0; rank < (searches ? order.length - 1 : top); rank++) {
      int row = order[rank];
      signal += labels[row] > 0.5f ? weights[row] : 0;
      background += labels[row] > 0.5f ? 0 : weights[row];
      if (searches && scores[row] != scores[order[rank + 1]]) {
        best = Math.max(best, significance(signal, background));
      }
    }
    return searches ? best : significance(signal, background);
  }

  static double significance(double signal, double background) {
    double excess = (signal + background) * PortableMath.log(1 + signal / background) - signal;
    return Math.sqrt(2 * Math.max(excess, 0));
  }
}
