package dev.boostyard.engine.internal.metric;

import static dev.boostyard.engine.internal.metric.MedianSignificance.BACKGROUND_PRIOR;
import static dev.boostyard.engine.internal.metric.MedianSignificance.significance;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.FixedPoint;

/** {@link MedianSignificance} from a {@link ScoreHistogram}. The bin at the cut counts in part. */
record BinnedSignificance(double ratio, Targets targets, FixedPoint scale, ScoreHistogram histogram)
    implements Metric {
  @Override
  public double evaluate(float[][] margins, float[][] predictions) {
    float[] labels = targets.labelOf(0);
    long[][] sums =
        histogram.sum(
            predictions[0],
            _ -> 1,
            row -> labels[row] > 0.5f ? scale.round(targets.weight(row)) : 0,
            row -> labels[row] > 0.5f ? 0 : scale.round(targets.weight(row)));
    long top = (long) ((float) ratio * targets.totalRows());
    boolean searches = top == 0 || top >= targets.totalRows();
    long left = searches ? targets.totalRows() : top;
    double signal = 0;
    double background = BACKGROUND_PRIOR;
    double best = 0;
    for (int bin = 0; left > 0; bin++) {
      double share = sums[0][bin] <= left ? 1 : (double) left / (double) sums[0][bin];
      signal += share * scale.toDouble(sums[1][bin]);
      background += share * scale.toDouble(sums[2][bin]);
      left -= sums[0][bin];
      best = left > 0 ? Math.max(best, significance(signal, background)) : best;
    }
    return searches ? best : significance(signal, background);
  }
}
