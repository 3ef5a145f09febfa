package dev.boostyard.engine.internal.objective;

import static dev.boostyard.engine.internal.math.PortableMath.exp;
import static dev.boostyard.engine.internal.math.PortableMath.log;
import static dev.boostyard.engine.internal.params.ParameterTable.AFT_LOSS_DISTRIBUTION;
import static dev.boostyard.engine.internal.params.ParameterTable.AFT_LOSS_DISTRIBUTION_SCALE;

import dev.boostyard.engine.internal.math.SpecialFunctions;
import dev.boostyard.engine.internal.params.Settings;
import java.util.Locale;

/** The accelerated failure time model: ln T = margin + σ·Z, with T known to lie between bounds. */
public record AftLikelihood(Noise noise, double sigma) {
  private static final double LEAST_LIKELIHOOD = 1e-12;
  private static final double LIMIT = 15;

  /** The distribution of Z. */
  public enum Noise {
    NORMAL,
    LOGISTIC,
    EXTREME
  }

  record Slope(double gradient, double hessian) {}

  /** The distribution function at a bound, and its first three derivatives. */
  private record Point(double z, double below, double density, double slope, double curvature) {}

  public static AftLikelihood of(Settings settings) {
    return new AftLikelihood(
        Noise.valueOf(settings.get(AFT_LOSS_DISTRIBUTION).toUpperCase(Locale.ROOT)),
        settings.getFloat(AFT_LOSS_DISTRIBUTION_SCALE));
  }

  public double negativeLog(float lower, float upper, float margin) {
    Point from = at(lower, margin);
    double likelihood =
        lower == upper ? from.density / (sigma * lower) : at(upper, margin).below - from.below;
    return -log(Math.max(likelihood, LEAST_LIKELIHOOD));
  }

  /** The derivatives by the margin, clipped as XGBoost does. */
  Slope differentiate(float lower, float upper, float margin) {
    Point from = at(lower, margin);
    Point to = lower == upper ? from : at(upper, margin);
    double likelihood = lower == upper ? from.density : to.below - from.below;
    double first = lower == upper ? from.slope : to.density - from.density;
    double second = lower == upper ? from.curvature : to.slope - from.slope;

    double scaled = sigma * likelihood;
    double gradient = first / scaled;
    double hessian = (first * first - likelihood * second) / (scaled * scaled);
    Slope limit = limit(Double.isFinite(to.z) ? to.z > 0 : from.z > 0, from.z, to.z);
    return new Slope(
        Math.clamp(Double.isFinite(gradient) ? gradient : limit.gradient, -LIMIT, LIMIT),
        Math.clamp(
            Double.isFinite(hessian) ? hessian : limit.hessian, Gradients.LEAST_HESSIAN, LIMIT));
  }

  /** What the derivatives tend to so far from the bounds that the likelihood underflows. */
  private Slope limit(boolean marginTooLow, double lowerZ, double upperZ) {
    if (Double.isInfinite(marginTooLow ? lowerZ : upperZ)) {
      return new Slope(0, 0);
    }
    return switch (noise) {
      case NORMAL -> new Slope(marginTooLow ? -LIMIT : LIMIT, 1 / (sigma * sigma));
      case LOGISTIC -> new Slope((marginTooLow ? -1 : 1) / sigma, 0);
      case EXTREME -> marginTooLow ? new Slope(-LIMIT, LIMIT) : new Slope(1 / sigma, 0);
    };
  }

  private Point at(float time, float margin) {
    double z = (log((double) time) - margin) / sigma;
    if (Math.abs(z)
        > (noise == Noise.NORMAL ? 37 : 300)) { // Open bounds, and where exp underflows.
      return new Point(z, z > 0 ? 1 : 0, 0, 0, 0);
    }
    return switch (noise) {
      case NORMAL -> {
        double density = SpecialFunctions.normalDensity(z);
        yield new Point(
            z,
            SpecialFunctions.normalDistribution(z),
            density,
            -z * density,
            (z * z - 1) * density);
      }
      case LOGISTIC -> {
        double w = exp(z);
        double square = (1 + w) * (1 + w);
        double density = w / square;
        yield new Point(
            z,
            w / (1 + w),
            density,
            density * (1 - w) / (1 + w),
            density * (w * w - 4 * w + 1) / square);
      }
      case EXTREME -> {
        double w = exp(z);
        double survival = w > 700 ? 0 : exp(-w);
        double density = w * survival;
        yield new Point(z, 1 - survival, density, (1 - w) * density, (w * w - 3 * w + 1) * density);
      }
    };
  }
}
