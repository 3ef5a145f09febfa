package dev.boostyard.engine.internal.device;

/** Gradients and hessians summed in fixed point: see {@link GradientScale}. */
public record GradientSum(long gradient, long hessian) {
  public GradientSum minus(GradientSum other) {
    return new GradientSum(gradient - other.gradient, hessian - other.hessian);
  }
}
