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
import dev.boostyard.engine.internal.support.Exponents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/** Has the device sample a tree's rows, and agrees with the gang on the scale to sum them in. */
record RowSampler(Device device, Settings settings, long totalRows, Collective gang) {
  /** Below this, a gradient's square is a finite float. */
  private static final float LARGE_GRADIENT = 0x1p63f;

  /** While the gang agrees, {@code meanwhile} is given the scales that this rank alone needs. */
  List<GradientScale> sample(
      int output, Randomness ofTree, Consumer<List<GradientScale>> meanwhile) {
    float rate = settings.getFloat(SUBSAMPLE);
    boolean byGradient = rate < 1 && settings.get(SAMPLING_METHOD).equals("gradient_based");
    Randomness random = ofTree.split(Randomness.Purpose.ROWS);
    var sample =
        byGradient
            ? new RowSample(random, 1, threshold(output, rate))
            : new RowSample(random, rate, 0);
    List<Extremes> local = device.sample(output, sample);
    Runnable offerOwn =
        () -> {
          if (!mayOverflow(local)) {
            meanwhile.accept(scalesFor(local));
          }
        };
    return scalesFor(bounds(local, offerOwn));
  }

  private List<GradientScale> scalesFor(List<Extremes> bounds) {
    List<GradientScale> scales = new ArrayList<>();
    for (Extremes largest : bounds) {
      scales.add(GradientScale.covering(largest, totalRows, settings.minRows()));
    }
    return scales;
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
    for (Extremes largest : extremes(device.sample(output, RowSample.ALL))) {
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

  /**
   * The gang's extremes as powers of two, which is all that a scale depends on. Under min_rows they
   * are rounded up, since a leaf must outweigh the largest hessian.
   */
  private List<Extremes> bounds(List<Extremes> local, Runnable meanwhile) {
    if (settings.minRows() > 0) {
      return checked(largest(local, Exponents::above, Exponents::power, meanwhile));
    }
    List<Extremes> bounds = largest(local, Exponents::below, Exponents::power, meanwhile);
    return mayOverflow(bounds) ? extremes(local) : bounds;
  }

  private static boolean mayOverflow(List<Extremes> all) {
    for (Extremes largest : all) {
      if (!(largest.gradient() < LARGE_GRADIENT && Float.isFinite(largest.hessian()))) {
        return true;
      }
    }
    return false;
  }

  /** The bits of floats without a sign order as the floats do, with NaN above all. */
  private List<Extremes> extremes(List<Extremes> local) {
    return checked(largest(local, Float::floatToIntBits, Float::intBitsToFloat, () -> {}));
  }

  private List<Extremes> largest(
      List<Extremes> local,
      ToIntFunction<Float> encode,
      IntFunction<Float> decode,
      Runnable meanwhile) {
    long[] codes = new long[2 * local.size()];
    for (int i = 0; i < local.size(); i++) {
      codes[2 * i] = encode.applyAsInt(local.get(i).gradient());
      codes[2 * i + 1] = encode.applyAsInt(local.get(i).hessian());
    }
    Overlap.allreduce(gang, codes, codes.length, MAX, meanwhile);
    List<Extremes> largest = new ArrayList<>();
    for (int i = 0; i < codes.length; i += 2) {
      largest.add(new Extremes(decode.apply((int) codes[i]), decode.apply((int) codes[i + 1])));
    }
    return largest;
  }

  private static List<Extremes> checked(List<Extremes> all) {
    all.forEach(RowSampler::check);
    return all;
  }

  private static void check(Extremes largest) {
    if (!Float.isFinite(largest.gradient()) || !Float.isFinite(largest.hessian())) {
      throw DATA.error(TreeGrower.overflow("gradients"));
    }
    // Splits with an infinite gain are passed over, which would leave a useless model in silence.
    if ((double) largest.gradient() * largest.gradient()
        > Float.MAX_VALUE * (1.0 + largest.hessian())) {
      throw DATA.error(TreeGrower.overflow("gains"));
    }
  }
}
