package dev.boostyard.engine.internal.objective;

import static dev.boostyard.engine.internal.math.PortableMath.exp;
import static dev.boostyard.engine.internal.params.ParameterTable.HUBER_SLOPE;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DELTA_STEP;
import static dev.boostyard.engine.internal.params.ParameterTable.SCALE_POS_WEIGHT;
import static dev.boostyard.engine.internal.params.ParameterTable.TWEEDIE_VARIANCE_POWER;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.BatchMath;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;

/** The objectives whose derivatives need only a row's own margin and label. */
final class PointwiseObjective implements Objective {
  private static final float TINY = 1e-6f;

  /** Unweighted derivatives for a range of rows. */
  private interface Loss {
    void differentiate(
        float[] margins, float[] labels, float[] gradients, float[] hessians, int from, int to);
  }

  private record Slope(float gradient, float hessian) {}

  private interface RowLoss {
    Slope at(float margin, float label);
  }

  private final ObjectiveKind kind;
  private final Loss loss;
  private final float positiveWeight;
  private final Targets targets;
  private final ExecutionContext context;

  PointwiseObjective(Settings settings, Targets targets, ExecutionContext context) {
    this.kind = settings.objective();
    this.loss = loss(settings);
    this.positiveWeight =
        SCALE_POS_WEIGHT.usedBy().test(kind) ? settings.getFloat(SCALE_POS_WEIGHT) : 1;
    this.targets = targets;
    this.context = context;
  }

  @Override
  public float[] estimateBaseScore() {
    boolean meanFits =
        switch (kind) {
          case SQUARED_LOG_ERROR, PSEUDO_HUBER, HINGE -> false;
          default -> positiveWeight == 1;
        };
    float[] scores =
        meanFits
            ? Intercepts.means(targets, context)
            : Intercepts.stepFromZero(this, kind.link(), targets, context);
    for (int output = 0; output < scores.length; output++) {
      if (kind.link() == Link.LOG && scores[output] == 0) {
        scores[output] = TINY; // Counts that are all 0 would start at a margin of -∞.
      }
    }
    return scores;
  }

  @Override
  public boolean isPointwise() {
    return true;
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    context.forRows(
        targets.rows(),
        (from, to, _) -> {
          for (int output = 0; output < margins.length; output++) {
            float[] labels = targets.labelOf(output);
            float[] gradients = into.gradients()[output];
            float[] hessians = into.hessians()[output];
            loss.differentiate(margins[output], labels, gradients, hessians, from, to);
            if (targets.weights() != null || positiveWeight != 1) {
              weigh(labels, gradients, hessians, from, to);
            }
          }
        });
  }

  private void weigh(float[] labels, float[] gradients, float[] hessians, int from, int to) {
    for (int row = from; row < to; row++) {
      float weight =
          targets.weight(row) * (positiveWeight != 1 && labels[row] == 1 ? positiveWeight : 1);
      gradients[row] *= weight;
      hessians[row] *= weight;
    }
  }

  private static Loss loss(Settings settings) {
    return switch (settings.objective()) {
      case SQUARED_ERROR -> PointwiseObjective::squaredError;
      case LOGISTIC, LOGISTIC_REGRESSION, LOGIT_RAW -> PointwiseObjective::logistic;
      case SQUARED_LOG_ERROR -> byRow(PointwiseObjective::squaredLogError);
      case PSEUDO_HUBER -> byRow(pseudoHuber(settings.getFloat(HUBER_SLOPE)));
      case HINGE -> byRow(PointwiseObjective::hinge);
      case POISSON -> byRow(poisson(settings.getFloat(MAX_DELTA_STEP)));
      case GAMMA -> byRow(PointwiseObjective::gamma);
      case TWEEDIE -> byRow(tweedie(settings.getFloat(TWEEDIE_VARIANCE_POWER)));
      default -> throw new IllegalArgumentException(settings.objective() + " is not pointwise");
    };
  }

  private static Loss byRow(RowLoss loss) {
    return (margins, labels, gradients, hessians, from, to) -> {
      for (int row = from; row < to; row++) {
        Slope slope = loss.at(margins[row], labels[row]);
        gradients[row] = slope.gradient;
        hessians[row] = slope.hessian;
      }
    };
  }

  private static void squaredError(
      float[] margins, float[] labels, float[] gradients, float[] hessians, int from, int to) {
    for (int row = from; row < to; row++) {
      gradients[row] = margins[row] - labels[row];
      hessians[row] = 1;
    }
  }

  private static void logistic(
      float[] margins, float[] labels, float[] gradients, float[] hessians, int from, int to) {
    BatchMath.sigmoid(margins, from, to, gradients);
    for (int row = from; row < to; row++) {
      float probability = gradients[row];
      gradients[row] = probability - labels[row];
      hessians[row] = Math.max(probability * (1 - probability), Gradients.LEAST_HESSIAN);
    }
  }

  private static Slope squaredLogError(float margin, float label) {
    float floored = Math.max(margin, -1 + TINY);
    float error = (float) StrictMath.log1p(floored) - (float) StrictMath.log1p(label);
    float shifted = floored + 1;
    return new Slope(error / shifted, Math.max((1 - error) / (shifted * shifted), TINY));
  }

  private static RowLoss pseudoHuber(float slope) {
    float slopeSquared = slope * slope;
    return (margin, label) -> {
      float residual = margin - label;
      float root = (float) Math.sqrt(1 + residual * residual / slopeSquared);
      return new Slope(
          residual / root, slopeSquared / ((slopeSquared + residual * residual) * root));
    };
  }

  private static Slope hinge(float margin, float label) {
    float sign = 2 * label - 1;
    return sign * margin < 1 ? new Slope(-sign, 1) : new Slope(0, Float.MIN_NORMAL);
  }

  private static RowLoss poisson(float maxDeltaStep) {
    return (margin, label) -> new Slope(exp(margin) - label, exp(margin + maxDeltaStep));
  }

  private static Slope gamma(float margin, float label) {
    float ratio = label / exp(margin);
    return new Slope(1 - ratio, ratio);
  }

  private static RowLoss tweedie(float power) {
    return (margin, label) -> {
      float observed = label * exp((1 - power) * margin);
      float expected = exp((2 - power) * margin);
      return new Slope(expected - observed, (power - 1) * observed + (2 - power) * expected);
    };
  }
}
