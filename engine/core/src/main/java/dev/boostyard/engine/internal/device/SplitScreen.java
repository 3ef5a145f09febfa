package dev.boostyard.engine.internal.device;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;
import static dev.boostyard.engine.internal.kernel.Kernels.BOUND_BATCH;

import dev.boostyard.engine.internal.device.VectorSplitScanner.Histogram;
import dev.boostyard.engine.internal.kernel.GainBound;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.LeftSides;
import java.util.List;

/**
 * Bounds the scores of all splits of a numeric column at once, so that a scanner works out only the
 * few that may win. Split {@code i} has the column's first {@code i} bins on its left.
 */
final class SplitScreen {
  /** Far more than the rounding of a gain's few float operations. */
  static final double SLACK = 1 - 1e-5;

  /** The arrays are worth keeping: a small node's whole scan takes as long as making them. */
  private static final ThreadLocal<SplitScreen> OF_THREAD =
      ThreadLocal.withInitial(SplitScreen::new);

  private GradientSum[] totals = {};
  private GainBound[] terms = {};
  private double shared;
  private int bins;
  private int padded;
  private boolean missingGoesLeft;

  // By output, the sums of the rows without a value in the column.
  private long[] missingGradients = {};
  private long[] missingHessians = {};

  // The running sums of the column's bins, as [output][split].
  private long[][] gradients = {};
  private long[][] hessians = {};

  private double[] bounds = {};
  private double[] zeros = {};

  private SplitScreen() {}

  /** This thread's screen, turned to a node. */
  static SplitScreen of(SplitRules rules, List<GradientScale> scales, SplitQuery query) {
    SplitScreen screen = OF_THREAD.get();
    int outputs = scales.size();
    // For vector leaves, min_child_weight does not hold for each output.
    double leastHessian = outputs == 1 ? rules.minChildWeight() : 0;
    screen.totals = new GradientSum[outputs];
    screen.terms = new GainBound[outputs];
    screen.shared = 0;
    for (int output = 0; output < outputs; output++) {
      screen.totals[output] = query.totals().get(output);
      screen.terms[output] =
          GainBound.of(screen.totals[output], scales.get(output), rules.lambda(), leastHessian);
      screen.shared += screen.terms[output].shared();
    }
    return screen;
  }

  /** A first look at a column of one output, which needs no {@link #sum}. */
  boolean columnMayReach(long[] histogram, int first, int slots, double bar) {
    return terms[0].mayReach(histogram, first, slots, totals[0], bar);
  }

  /** Turns to the column that has these slots. */
  void sum(Histogram[] byOutput, int first, int slots) {

    bins = slots;
    padded = (bins + BOUND_BATCH) & -BOUND_BATCH;
    if (bounds.length < padded || gradients.length < totals.length) {
      allocate(totals.length, Math.max(padded, bounds.length));
    }
    for (int output = 0; output < totals.length; output++) {
      sum(output, byOutput[output].sums(), byOutput[output].start() + first);
    }
  }

  private void allocate(int outputs, int splits) {
    bounds = new double[splits];
    missingGradients = new long[outputs];
    missingHessians = new long[outputs];
    zeros = new double[splits];
    gradients = new long[outputs][splits];
    hessians = new long[outputs][splits];
  }

  private void sum(int output, long[] histogram, int firstSlot) {
    long[] ofGradients = gradients[output];
    long[] ofHessians = hessians[output];
    int first = STRIDE * firstSlot;
    long gradient = 0;
    long hessian = 0;
    for (int bin = 0, end = bins; bin < end; bin++) {
      gradient += histogram[first + STRIDE * bin + GRADIENT];
      hessian += histogram[first + STRIDE * bin + HESSIAN];
      ofGradients[bin + 1] = gradient;
      ofHessians[bin + 1] = hessian;
    }
    for (int split = bins + 1; split < padded; split++) {
      ofGradients[split] = gradient;
      ofHessians[split] = hessian;
    }
    missingGradients[output] = totals[output].gradient() - gradient;
    missingHessians[output] = totals[output].hessian() - hessian;
  }

  boolean hasMissing() {
    for (int output = 0; output < totals.length; output++) {
      if (missingGradients[output] != 0 || missingHessians[output] != 0) {
        return true;
      }
    }
    return false;
  }

  /** The sum of the rows that have a value in the column. */
  GradientSum present(int output) {
    return totals[output].minus(new GradientSum(missingGradients[output], missingHessians[output]));
  }

  /**
   * Turns to the splits that send missing values this way. Returns whether the children's scores
   * may add up to {@code bar} for any, and only then can more be asked.
   */
  boolean mayReach(double bar, boolean missingLeft) {
    missingGoesLeft = missingLeft;
    int reaching = 0;
    for (int output = 0; output < totals.length; output++) {
      var sides =
          new LeftSides(
              gradients[output], hessians[output], leftGradient(output, 0), leftHessian(output, 0));
      double[] earlier = output == 0 ? zeros : bounds;
      reaching =
          Kernels.best().addBounds(sides, padded, terms[output], earlier, bounds, bar - shared);
    }
    return reaching > 0;
  }

  /** The split with the highest bound. Its gain sets a bar that spares most of the others. */
  int likeliest() {
    int likeliest = 0;
    double highest = 0;
    for (int split = 0; split <= bins; split++) {
      if (bounds[split] > highest) {
        highest = bounds[split];
        likeliest = split;
      }
    }
    return likeliest;
  }

  /** What {@link #next} starts from. */
  int start() {
    return missingGoesLeft ? bins : 0;
  }

  /**
   * The next split that may reach {@code bar}, or -1. The order is XGBoost's: upwards with missing
   * values on the right, and downwards with them on the left.
   */
  int next(int previous, double bar) {
    double needed = bar - shared;
    int step = missingGoesLeft ? -1 : 1;
    int split = previous;
    do {
      split = missingGoesLeft ? lastReaching(split - 1, needed) : firstReaching(split + 1, needed);
      // Most of a small node's bins are empty, and repeat the split before them.
    } while (split >= 0 && !differ(split, split - step));
    return split;
  }

  private int firstReaching(int from, double needed) {
    for (int split = from; split <= bins; split++) {
      if (!(bounds[split] < needed)) {
        return split;
      }
    }
    return -1;
  }

  private int lastReaching(int from, double needed) {
    for (int split = from; split >= 0; split--) {
      if (!(bounds[split] < needed)) {
        return split;
      }
    }
    return -1;
  }

  long leftGradient(int output, int split) {
    return gradients[output][split] + (missingGoesLeft ? missingGradients[output] : 0);
  }

  long leftHessian(int output, int split) {
    return hessians[output][split] + (missingGoesLeft ? missingHessians[output] : 0);
  }

  private boolean differ(int split, int other) {
    for (int output = 0; output < totals.length; output++) {
      if (gradients[output][split] != gradients[output][other]
          || hessians[output][split] != hessians[output][other]) {
        return true;
      }
    }
    return false;
  }
}
