package dev.boostyard.engine.internal.device;

import static dev.boostyard.engine.internal.params.ParameterTable.ALPHA;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDA;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_CAT_THRESHOLD;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_CAT_TO_ONEHOT;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DELTA_STEP;
import static dev.boostyard.engine.internal.params.ParameterTable.MIN_CHILD_WEIGHT;

import dev.boostyard.engine.internal.params.Settings;

/**
 * How leaves are weighed and splits are scored. The mix of float and double is XGBoost's, and is
 * what makes ties fall the same way.
 *
 * @param monotone -1, 0 or 1 per feature
 */
public record SplitRules(
    double lambda,
    double alpha,
    double maxDeltaStep,
    double minChildWeight,
    int oneHotBelow,
    int mostCategories,
    byte[] monotone) {

  /** A split must gain more than this. */
  public static final float LEAST_GAIN = 1e-6f;

  public static SplitRules of(Settings settings, byte[] monotone) {
    return new SplitRules(
        settings.getFloat(LAMBDA),
        settings.getFloat(ALPHA),
        settings.getFloat(MAX_DELTA_STEP),
        settings.getFloat(MIN_CHILD_WEIGHT),
        settings.get(MAX_CAT_TO_ONEHOT),
        settings.get(MAX_CAT_THRESHOLD),
        monotone);
  }

  /** The weight that minimises the penalised loss of rows with these sums. */
  public float weight(double gradient, double hessian) {
    if (hessian <= 0) {
      return 0;
    }
    double shrunk = gradient > alpha ? gradient - alpha : gradient < -alpha ? gradient + alpha : 0;
    double weight = -shrunk / (hessian + lambda);
    if (maxDeltaStep > 0 && Math.abs(weight) > maxDeltaStep) {
      weight = Math.copySign(maxDeltaStep, weight);
    }
    return (float) weight;
  }

  /** Twice the loss that those rows shed by taking this weight. */
  public float score(double gradient, double hessian, float weight) {
    float squared = weight * weight;
    return (float)
        -(2 * gradient * weight + (hessian + lambda) * squared + 2 * alpha * Math.abs(weight));
  }
}
