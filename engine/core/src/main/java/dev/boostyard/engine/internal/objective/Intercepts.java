package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;

/** The two ways in which XGBoost estimates most intercepts. */
final class Intercepts {
  private Intercepts() {}

  /** The weighted mean of each label column. */
  static float[] means(Targets targets, ExecutionContext context) {
    double weight = targets.totalWeight(context);
    float[] means = new float[targets.labels().length];
    for (int column = 0; column < means.length; column++) {
      float[] labels = targets.labels()[column];
      means[column] = (float) (targets.weightedSum(context, ExactSum.Batch.of(labels)) / weight);
    }
    return means;
  }

  /** The prediction after one unregularised Newton step from margin 0. */
  static float[] stepFromZero(
      Objective objective, Link link, Targets targets, ExecutionContext context) {
    float[] margins = step(objective, new float[targets.labels().length], targets, context);
    for (int output = 0; output < margins.length; output++) {
      float[][] value = {{margins[output]}};
      link.toPredictions(value, 0, 1);
      margins[output] = value[0][0];
    }
    return margins;
  }

  /** The margins after one unregularised Newton step from {@code start}. */
  static float[] step(
      Objective objective, float[] start, Targets targets, ExecutionContext context) {
    float[][] margins = new float[start.length][targets.rows()];
    for (int output = 0; output < start.length; output++) {
      Arrays.fill(margins[output], start[output]);
    }
    var slopes = new Gradients(start.length, targets.rows());
    objective.differentiate(0, margins, slopes);

    float[] stepped = start.clone();
    for (int output = 0; output < start.length; output++) {
      float[] gradients = slopes.gradients()[output];
      float[] hessians = slopes.hessians()[output];
      ExactSum.Terms terms =
          (from, to, sums) -> {
            sums[0].addAll(from, to, ExactSum.Batch.of(gradients));
            sums[1].addAll(from, to, ExactSum.Batch.of(hessians));
          };
      double[] sums = ExactSum.overRows(context, targets.rows(), 2, terms);
      stepped[output] += (float) (-sums[0] / Math.max(sums[1], 1e-6));
    }
    return stepped;
  }
}
