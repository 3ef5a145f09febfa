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
import java.util.ArrayList;
import java.util.List;

/** Has the device sample a tree's rows, and agrees with the gang on the scale to sum them in. */
record RowSampler(Device device, Settings settings, long totalRows, Collective gang) {
  List<GradientScale> sample(int output, Randomness ofTree) {
    float rate = settings.getFloat(SUBSAMPLE);
    boolean byGradient = rate < 1 && settings.get(SAMPLING_METHOD).equals("gradient_based");
    Randomness random = ofTree.split(Randomness.Purpose.ROWS);
    var sample =
        byGradient
            ? new RowSample(random, 1, threshold(output, rate))
            : new RowSample(random, rate, 0);
    return extremes(output, sample).stream()
        .map(largest -> GradientScale.covering(largest, totalRows))
        .toList();
  }

  /**
   * The u at which Σ min(1, importance / u) is the wanted number of rows; 0 if all are wanted.
   *
   * <p>Each step treats the rows at or above the last u as certain and solves for the rest. That
   * only lowers u, and ends within a few steps.
   */
  private float threshold(int output, float rate) {
    double gradients = 0;
    double hessians = 0;
    for (Extremes largest : extremes(output, RowSample.ALL)) {
      gradients += (double) largest.gradient() * largest.gradient();
      hessians += (double) largest.hessian() * largest.hessian();
    }
    float mostImportance =
        RowSample.importance(RowSample.length(gradients), RowSample.length(hessians));
    var scale = FixedPoint.covering(mostImportance, totalRows);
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

  private List<Extremes> extremes(int output, RowSample sample) {
    List<Extremes> local = device.sample(output, sample);
    // The bits of floats without a sign order as the floats do, with NaN above all.
    long[] bits = new long[2 * local.size()];
    for (int i = 0; i < local.size(); i++) {
      bits[2 * i] = Float.floatToIntBits(local.get(i).gradient());
      bits[2 * i + 1] = Float.floatToIntBits(local.get(i).hessian());
    }
    gang.allreduce(bits, MAX);
    List<Extremes> largest = new ArrayList<>();
    for (int i = 0; i < bits.length; i += 2) {
      largest.add(
          checked(
              new Extremes(
                  Float.intBitsToFloat((int) bits[i]), Float.intBitsToFloat((int) bits[i + 1]))));
    }
    return largest;
  }

  private static Extremes checked(Extremes largest) {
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
