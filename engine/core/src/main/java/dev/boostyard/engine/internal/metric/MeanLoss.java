package dev.boostyard.engine.internal.metric;

import static dev.boostyard.engine.internal.math.PortableMath.exp;
import static dev.boostyard.engine.internal.math.PortableMath.log;
import static dev.boostyard.engine.internal.params.ParameterTable.EXPECTILE_ALPHA;
import static dev.boostyard.engine.internal.params.ParameterTable.HUBER_SLOPE;
import static dev.boostyard.engine.internal.params.ParameterTable.QUANTILE_ALPHA;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.BatchMath;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.math.SpecialFunctions;
import dev.boostyard.engine.internal.objective.AftLikelihood;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;

/** The metrics that are a weighted mean of a loss per row, or the root of one. */
final class MeanLoss implements Metric {
  private static final float LEAST_PROBABILITY = 1e-16f;
  private static final float GAMMA_OFFSET = 1e-6f;

  /** Writes the losses of rows {@code from} to {@code to - 1} to the start of {@code losses}. */
  private interface Losses {
    void compute(float[][] margins, float[][] predictions, int from, int to, double[] losses);
  }

  private interface RowLoss {
    double of(float[][] margins, float[][] predictions, int row);
  }

  private final MetricName name;
  private final Settings settings;
  private final Losses losses;
  private final boolean root;
  private final Targets targets;
  private final ExecutionContext context;
  private final double totalWeight;

  private MeanLoss(MetricName name, Settings settings, Targets targets, ExecutionContext context) {
    this.name = name;
    this.settings = settings;
    this.losses = losses(name, settings, targets);
    this.root = name.kind() == MetricName.Kind.RMSE || name.kind() == MetricName.Kind.RMSLE;
    this.targets = targets;
    this.context = context;
    this.totalWeight = targets.totalWeight(context);
  }

  static Metric of(MetricName name, Settings settings, Targets targets, ExecutionContext context) {
    return new MeanLoss(name, settings, targets, context);
  }

  @Override
  public double evaluate(float[][] margins, float[][] predictions) {
    return mean(
        targets.weightedSum(
            context, (from, to, terms) -> losses.compute(margins, predictions, from, to, terms)));
  }

  @Override
  public OptionalDouble evaluate(DevicePredictions predictions) {
    return predictions.sumLosses(name, settings).stream().mapToDouble(this::mean).findFirst();
  }

  /** From numbers that add up to this node's weighted losses. */
  private double mean(double[] summed) {
    ExactSum.Terms terms =
        (from, to, sums) -> Arrays.stream(summed, from, to).forEach(sums[0]::add);
    return mean(ExactSum.overRows(context, summed.length, 1, terms)[0]);
  }

  private double mean(double sum) {
    double mean = sum / totalWeight;
    return root ? Math.sqrt(mean) : mean;
  }

  private static Losses losses(MetricName name, Settings settings, Targets targets) {
    float[][] labels = targets.labels();
    return switch (name.kind()) {
      case LOGLOSS -> logLoss(targets);
      case MLOGLOSS -> multiLogLoss(labels[0]);
      case MERROR -> byRow((_, p, row) -> likeliest(p, row) == (int) labels[0][row] ? 0 : 1);
      case AFT_NLOGLIK -> {
        var likelihood = AftLikelihood.of(settings);
        yield byRow(
            (m, _, row) -> likelihood.negativeLog(labels[0][row], labels[1][row], m[0][row]));
      }
      case INTERVAL_REGRESSION_ACCURACY ->
          byRow((_, p, row) -> p[0][row] >= labels[0][row] && p[0][row] <= labels[1][row] ? 1 : 0);
      case QUANTILE -> {
        float[] alphas = settings.getFloats(QUANTILE_ALPHA);
        yield byOutput(
            targets, k -> (p, y) -> Math.abs(p - y) * (p >= y ? 1.0 - alphas[k] : alphas[k]));
      }
      case EXPECTILE -> {
        float[] alphas = settings.getFloats(EXPECTILE_ALPHA);
        yield byOutput(
            targets, k -> (p, y) -> square(p - y) * (p >= y ? 1.0 - alphas[k] : alphas[k]));
      }
      default -> {
        DoubleBinaryOperator loss = ofPredictionAndLabel(name, settings);
        yield byOutput(targets, _ -> loss);
      }
    };
  }

  private static DoubleBinaryOperator ofPredictionAndLabel(MetricName name, Settings settings) {
    return switch (name.kind()) {
      case RMSE -> (p, y) -> square(p - y);
      case RMSLE -> (p, y) -> square(StrictMath.log1p(p) - StrictMath.log1p(y));
      case MAE -> (p, y) -> Math.abs(p - y);
      case MAPE -> (p, y) -> Math.abs((p - y) / y);
      case MPHE -> {
        double slope = settings.getFloat(HUBER_SLOPE);
        yield (p, y) -> square(slope) * (Math.sqrt(1 + square((p - y) / slope)) - 1);
      }
      case ERROR -> {
        float threshold = (float) name.argument().orElse(0.5);
        yield (p, y) -> p > threshold ? 1 - y : y;
      }
      case POISSON_NLOGLIK ->
          (p, y) -> {
            double mean = Math.max(p, LEAST_PROBABILITY);
            return SpecialFunctions.logGamma(y + 1) + mean - y * log(mean);
          };
      case GAMMA_DEVIANCE ->
          (p, y) -> {
            double ratio = (p + GAMMA_OFFSET) / (y + GAMMA_OFFSET);
            return 2 * (log(ratio) + 1 / ratio - 1);
          };
      case GAMMA_NLOGLIK ->
          (p, y) -> y / Math.max(p, GAMMA_OFFSET) + log(Math.max(p, GAMMA_OFFSET));
      case TWEEDIE_NLOGLIK -> tweedie((float) name.argument().orElseThrow());
      default -> throw new IllegalArgumentException(name.text() + " is not a mean of losses");
    };
  }

  private static DoubleBinaryOperator tweedie(double power) {
    if (power == 1) { // Poisson's, where the general form divides by 0.
      return (p, y) -> p - y * log(p);
    }
    return (p, y) ->
        exp((2 - power) * log(p)) / (2 - power) - y * exp((1 - power) * log(p)) / (1 - power);
  }

  private static Losses logLoss(Targets targets) {
    float[] labels = targets.labelOf(0);
    if (targets.labels().length > 1 || !areZeroOrOne(labels)) {
      return byOutput(
          targets,
          _ -> (p, y) -> -y * log(floored((float) p)) - (1 - y) * log(floored(1 - (float) p)));
    }
    // The same bits from one logarithm per row, since a label of 0 or 1 cancels the other.
    return (_, predictions, from, to, losses) -> {
      float[] predicted = predictions[0];
      for (int row = from; row < to; row++) {
        losses[row - from] =
            floored(labels[row] * predicted[row] + (1 - labels[row]) * (1 - predicted[row]));
      }
      negateLogs(losses, to - from);
    };
  }

  private static boolean areZeroOrOne(float[] labels) {
    for (float label : labels) {
      if (label * (1 - label) != 0) {
        return false;
      }
    }
    return true;
  }

  private static Losses multiLogLoss(float[] labels) {
    return (_, predictions, from, to, losses) -> {
      for (int row = from; row < to; row++) {
        losses[row - from] = floored(predictions[(int) labels[row]][row]);
      }
      negateLogs(losses, to - from);
    };
  }

  private static void negateLogs(double[] probabilities, int count) {
    BatchMath.log(probabilities, count);
    for (int i = 0; i < count; i++) {
      probabilities[i] = -probabilities[i];
    }
  }

  private static double floored(float probability) {
    return Math.max(probability, LEAST_PROBABILITY);
  }

  private static Losses byRow(RowLoss loss) {
    return (margins, predictions, from, to, losses) -> {
      for (int row = from; row < to; row++) {
        losses[row - from] = loss.of(margins, predictions, row);
      }
    };
  }

  /** A row's loss is the mean over its outputs. */
  private static Losses byOutput(Targets targets, IntFunction<DoubleBinaryOperator> lossOfOutput) {
    return (_, predictions, from, to, losses) -> {
      double share = 1.0 / predictions.length;
      Arrays.fill(losses, 0, to - from, 0);
      for (int output = 0; output < predictions.length; output++) {
        DoubleBinaryOperator loss = lossOfOutput.apply(output);
        float[] predicted = predictions[output];
        float[] labels = targets.labelOf(output);
        for (int row = from; row < to; row++) {
          losses[row - from] += share * loss.applyAsDouble(predicted[row], labels[row]);
        }
      }
    };
  }

  private static int likeliest(float[][] probabilities, int row) {
    int best = 0;
    for (int k = 1; k < probabilities.length; k++) {
      best = probabilities[k][row] > probabilities[best][row] ? k : best;
    }
    return best;
  }

  private static double square(double x) {
    return x * x;
  }
}
