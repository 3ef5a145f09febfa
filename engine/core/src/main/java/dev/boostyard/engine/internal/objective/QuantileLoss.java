package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.binning.Distribution;
import dev.boostyard.engine.internal.binning.Quantiles;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.List;
import java.util.stream.IntStream;

/** {@code reg:quantileerror}: the pinball loss with a rounded kink, one output per alpha. */
record QuantileLoss(float[] alphas, Targets targets, ExecutionContext context)
    implements Objective {
  /** The width of the rounding, relative to the residuals' scale. */
  private static final float SMOOTHING = 0.04f;

  private static final float LEAST_CURVATURE = 3e-4f;

  /**
   * The labels' quantiles. Whole-number weights count as repeated rows, between which the quantile
   * is interpolated; with other weights it is the first label that reaches its share of them.
   */
  @Override
  public float[] estimateBaseScore() {
    FixedPoint scale = targets.weightScale(context);
    Distribution labels = Distribution.of(targets.labelOf(0), targets, scale);
    long total = context.sum(labels.totalWeight());
    boolean fractional =
        IntStream.range(0, targets.rows()).anyMatch(row -> targets.weight(row) % 1 != 0);
    boolean countsRows = !context.anywhere(fractional) && scale.scale() >= 1;

    long[] thresholds = new long[2 * alphas.length];
    double[] between = new double[alphas.length];
    for (int i = 0; i < alphas.length; i++) {
      if (countsRows) {
        double rows = scale.toDouble(total);
        double position = Math.clamp(alphas[i] * (rows + 1) - 1, 0, rows - 1);
        thresholds[2 * i] = (long) (Math.floor(position) * scale.scale());
        thresholds[2 * i + 1] = (long) (Math.ceil(position) * scale.scale());
        between[i] = position % 1;
      } else {
        thresholds[2 * i] =
            Math.clamp((long) Math.ceil(alphas[i] * (double) total) - 1, 0, total - 1);
      }
    }
    int[] keys = Quantiles.firstExceeding(List.of(labels), new long[][] {thresholds}, context)[0];
    float[] scores = new float[alphas.length];
    for (int i = 0; i < alphas.length; i++) {
      double below = FloatKeys.value(keys[2 * i]);
      scores[i] = (float) (below + between[i] * (FloatKeys.value(keys[2 * i + 1]) - below));
    }
    return scores;
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    float[] labels = targets.labelOf(0);
    for (int i = 0; i < margins.length; i++) {
      int output = i;
      float scale = AbsoluteError.residualScale(margins[output], labels, targets, context);
      context.forRows(
          targets.rows(),
          (from, to, _) -> {
            for (int row = from; row < to; row++) {
              float width = SMOOTHING * scale;
              float x = width > 0 ? (margins[output][row] - labels[row]) / width : 0;
              float tanh = (float) StrictMath.tanh(x);
              float gradient = scale / 2 * (tanh + 1 - 2 * alphas[output]);
              float curvature = Math.max(x == 0 ? 1 : tanh / x, LEAST_CURVATURE);
              into.set(output, row, gradient, 0.5f / SMOOTHING * curvature, targets.weight(row));
            }
          });
    }
  }
}
