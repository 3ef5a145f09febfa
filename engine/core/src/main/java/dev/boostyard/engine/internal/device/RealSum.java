package dev.boostyard.engine.internal.device;

/** A {@link GradientSum} in the objective's own units. */
public record RealSum(double gradient, double hessian) {}
