package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.Collective.Reduction.SUM;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.internal.params.ParameterTable.SAMPLING_METHOD;
import static dev.boostyard.engine.internal.params.ParameterTable.SUBSAMPLE;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.Extremes;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.params.Settings;

/** Has the device sample a tree's rows, and agrees with the gang on the scale to sum them in. */
record RowSampler(Device device, Settings settings, long totalRows, Collective gang) {
  GradientScale sample(int output, Randomness ofTree) {
    float rate = settings.getFloat(SUBSAMPLE);
    boolean byGradient = rate < 1 && settings.get(SAMPLING_METHOD).equals("gradient_based");
    Randomness random = ofTree.split(Randomness.Purpose.ROWS);
    var sample =
        byGradient
            ? new RowSample(random, 1, threshold(output, rate))
            : new RowSample(random, rate, 0);
    return GradientScale.covering(extremes(output, sample), totalRows);
  }

  /**
   * The u at which Σ min(1, importance / u) is the wanted number of rows; 0 if all are wanted.
   *
   * <p>Each step treats the rows at or above the last u as certain and solves for the rest. That
   * only lowers u, and ends within a few steps.
   */
  private float threshold(int output, float rate) {
    Extremes largest = extremes(output, RowSample.ALL);
    var scale =
        FixedPoint.covering(RowSample.importance(largest.gradient(), largest.hessian()), totalRows);
    double wanted = (double) rate * totalRows;
    float threshold = Float.POSITIVE_INFINITY;
    while (true) {
      Device.Tally local = device.tallyImportance(output, threshold, scale);
      long[] tally = {local.reaching(), local.sumBelow()};
      gang.allreduce(tally, SUM);
      float next = (float) (scale.toDouble(tally[1]) / (wanted - tally[0]));
      if (tally[1] == 0 || !(next > 0 && next < threshold)) {
        return tally[1] == 0 || Float.isInfinite(threshold) ? 0 : threshold;
      }
      threshold = next;
    }
  }

  private Extremes extremes(int output, RowSample sample) {
    Extremes local = device.sample(output, sample);
    // The bits of floats without a sign order as the floats do, with NaN above all.
    long[] bits = {Float.floatToIntBits(local.gradient()), Float.floatToIntBits(local.hessian())};
    gang.allreduce(bits, MAX);
    var largest =
        new Extremes(Float.intBitsToFloat((int) bits[0]), Float.intBitsToFloat((int) bits[1]));
    if (!Float.isFinite(largest.gradient()) || !Float.isFinite(largest.hessian())) {
      throw DATA.error(TreeGrower.overflow("gradients"));
    }
    // Splits with an infinite gain are passed over, which would leave a useless model in silence.
    if ((double) largest.gradient() * largest.gradient()
        > Float.MAX_VALUE * (1.0 + largest.hessian())) {
      throw DATA.error(TreeGrower.overflow("gains"));
    }
    return largest;
  }
}
