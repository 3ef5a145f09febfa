package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.binning.HistogramLayout;

/** Gradients and hessians summed in fixed point: see {@link GradientScale}. */
public record GradientSum(long gradient, long hessian) {
  public static GradientSum at(long[] histogram, int slot) {
    return new GradientSum(
        HistogramLayout.gradient(histogram, slot), HistogramLayout.hessian(histogram, slot));
  }

  public GradientSum plus(GradientSum other) {
    return new GradientSum(gradient + other.gradient, hessian + other.hessian);
  }

  public GradientSum minus(GradientSum other) {
    return new GradientSum(gradient - other.gradient, hessian - other.hessian);
  }
}
