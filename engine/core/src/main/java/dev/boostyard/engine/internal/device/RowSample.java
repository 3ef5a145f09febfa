package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.math.Randomness;

/**
 * Which rows a tree sees. The others keep their place in it, with a gradient and hessian of 0.
 *
 * @param rate the chance of each row, if sampling is uniform
 * @param threshold if positive, a row's chance is its {@link #importance} over this instead
 */
public record RowSample(Randomness random, float rate, float threshold) {
  public static final RowSample ALL = new RowSample(new Randomness(0), 1, 0);

  public static float importance(float gradient, float hessian) {
    return (float) Math.sqrt((double) gradient * gradient + 0.1 * ((double) hessian * hessian));
  }

  /** The length of a vector leaf's gradients, or of its hessians, stands in for them all. */
  public static float length(double sumOfSquares) {
    return (float) Math.sqrt(sumOfSquares);
  }

  public boolean keepsAll() {
    return rate == 1 && threshold == 0;
  }

  /** What to divide a row's gradient and hessian by, so that sums stay unbiased; 0 drops it. */
  public float divisor(long rowId, float gradient, float hessian) {
    float chance = threshold > 0 ? Math.min(1, importance(gradient, hessian) / threshold) : rate;
    if (!(random.uniform(rowId) < chance)) {
      return 0;
    }
    return threshold > 0 ? chance : 1;
  }
}
