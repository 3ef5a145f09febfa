package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;

import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;

/**
 * Bounds what the splits of one node can gain for one output, in a few operations on doubles.
 *
 * <p>No penalty or constraint lifts a side's score above G² / (H + λ). With l and r for the sides'
 * H + λ, S = l + r and w = G / S, the two add up to G² / S, which is the same for every split, plus
 *
 * <pre>
 *   (G_left − w·l)² · S / (l·r)
 * </pre>
 *
 * <p>Sums lose their last {@link #DROPPED_BITS} bits, since the rest become a double in two SIMD
 * instructions. The terms allow for that and for rounding, so that the result is never too low.
 *
 * @param lambda a little less than λ, in units of what remains, as are the next four
 * @param mean w
 * @param bothSides a little less than S
 * @param error what the square may lack
 * @param leastProduct the least l·r of a split that is allowed
 * @param factor S, and the change to real units
 * @param shared G² / S, in real units
 */
public record GainBound(
    double lambda,
    double mean,
    double bothSides,
    double error,
    double leastProduct,
    double factor,
    double shared) {
  static final int DROPPED_BITS = 12;

  /** More than a side's sum can be off by: it has two parts, and each is rounded down. */
  private static final double DROPPED = 4;

  /** More than a few roundings change a number, as a share of it. */
  private static final double ROUNDING = 0x1p-49;

  /** For any s and e, (s + e)² is at most (1 + this) · s² + (1 + 1 / this) · e². */
  private static final double SHARE_OF_ERROR = 1e-6;

  /**
   * Takes a node's fixed-point sums.
   *
   * @param leastHessian that of either side of a split that is allowed
   */
  public static GainBound of(
      GradientSum total, GradientScale scale, double lambda, double leastHessian) {
    double coarser = 1 << DROPPED_BITS;
    double gradientUnit = scale.gradient().unit() * coarser;
    double hessianUnit = scale.hessian().unit() * coarser;
    double gradient = (double) total.gradient() / coarser;
    double bothSides = (double) total.hessian() / coarser + 2 * lambda / hessianUnit;
    double mean = bothSides > 0 ? gradient / bothSides : 0;
    double error = 0x1p63 / coarser * ROUNDING + DROPPED * (1 + Math.abs(mean));
    double leastSide = Math.min((lambda + leastHessian) / hessianUnit, bothSides / 2);
    double toReal = gradientUnit * gradientUnit / hessianUnit;
    return new GainBound(
        lambda / hessianUnit - 1, // Adding it to ROUNDER may round it up by half a unit.
        mean,
        bothSides * (1 - ROUNDING) - DROPPED,
        error * error / SHARE_OF_ERROR,
        Math.max(Double.MIN_NORMAL, leastSide * (bothSides - leastSide)),
        // Two sides that both came out negative would have a product that is too high.
        bothSides < 2 * DROPPED
            ? Double.POSITIVE_INFINITY
            : Math.max(Double.MIN_NORMAL, bothSides * toReal * (1 + SHARE_OF_ERROR)),
        gradient * mean * toReal);
  }

  /**
   * Whether the children's scores may add up to {@code bar} for any split of a numeric column. It
   * takes no division and stores nothing, for processes that have no SIMD loops.
   *
   * @param total the node's sums, of which the column's bins lack those of missing values
   */
  public boolean mayReach(
      long[] histogram, int firstSlot, int bins, GradientSum total, double bar) {
    double needed = (bar - shared) / factor;
    if (!(needed > 0)) {
      return true;
    }
    double least = needed * leastProduct;
    // Read before the loop, which the quick compiler would not see to.
    double toSide = lambda;
    double w = mean;
    double both = bothSides;
    double lacking = error;
    // The bound is the same for either side, so going down sums the right one.
    for (int step = STRIDE; ; step = -STRIDE) {
      long gradient = 0;
      long hessian = 0;
      int at = STRIDE * (step > 0 ? firstSlot : firstSlot + bins - 1);
      for (int end = at + step * bins; at != end; at += step) {
        gradient += histogram[at + GRADIENT];
        hessian += histogram[at + HESSIAN];
        double side = (double) (hessian >> DROPPED_BITS) + toSide;
        double surplus = (double) (gradient >> DROPPED_BITS) - side * w;
        double square = surplus * surplus + lacking;
        if (!(square < (both - side) * side * needed) && !(square < least)) {
          return true;
        }
      }
      if (step < 0 || (gradient == total.gradient() && hessian == total.hessian())) {
        return false;
      }
    }
  }
}
