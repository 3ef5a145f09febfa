package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.math.FixedPoint;

/** One tree's fixed-point scales, from the largest values and the row count of the whole gang. */
public record GradientScale(FixedPoint gradient, FixedPoint hessian) {
  public static GradientScale covering(Device.Extremes largest, long rows) {
    return new GradientScale(
        FixedPoint.covering(largest.gradient(), rows),
        FixedPoint.covering(largest.hessian(), rows));
  }

  public RealSum toReal(GradientSum sum) {
    return new RealSum(gradient.toDouble(sum.gradient()), hessian.toDouble(sum.hessian()));
  }
}
