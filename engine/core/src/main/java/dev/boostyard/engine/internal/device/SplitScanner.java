package dev.boostyard.engine.internal.device;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.math.FloatKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds one node's best split in its histogram. Only a strictly larger gain replaces the best, so
 * the order of the scans decides ties, and it is XGBoost's.
 */
public final class SplitScanner {
  /** Far more than the rounding of a gain's few float operations. */
  private static final double SLACK = 1 - 1e-5;

  private static final int FEW_BINS = 64;

  private final BinLayout layout;
  private final SplitRules rules;
  private final SplitQuery query;
  private final SplitQuery.Bounds bounds;
  private final long[] histogram;
  private final long totalGradient;
  private final long totalHessian;
  private final double gradientUnit;
  private final double hessianUnit;
  private final float parentScore;
  private final boolean screens;

  /** Where columns have few bins, most of them are mostly missing, as in sparse data. */
  private final boolean skipsRare;

  private float bestGain = SplitRules.LEAST_GAIN;
  private long bestLeftGradient;
  private long bestLeftHessian;
  private @Nullable Split best;

  /** What the children's scores must add up to, at least, for a split to have a chance. */
  private double bar;

  // For moveToChance, in fixed-point units: lambda, and its S, w and K.
  private final double lambdaUnits;
  private final double bothSides;
  private final double meanGradient;
  private double spread;

  /** Whether every side that may win is heavy enough to get by subtracting doubles. */
  private final boolean sidesAreHeavy;

  // The left side of the numeric split being tried.
  private long sweptGradient;
  private long sweptHessian;

  /**
   * Starts a search.
   *
   * @param screens whether to pass over candidates that cannot win; it does not change the result
   */
  public SplitScanner(
      BinLayout layout,
      SplitRules rules,
      GradientScale scale,
      SplitQuery query,
      long[] histogram,
      boolean screens) {
    this.layout = layout;
    this.rules = rules;
    this.query = query;
    this.histogram = histogram;
    bounds = query.bounds().getFirst();
    totalGradient = query.totals().getFirst().gradient();
    totalHessian = query.totals().getFirst().hessian();
    gradientUnit = scale.gradient().unit();
    hessianUnit = scale.hessian().unit();
    lambdaUnits = rules.lambda() / hessianUnit;
    bothSides = (double) totalHessian + 2 * lambdaUnits;
    meanGradient = (double) totalGradient / bothSides;
    double gradient = (double) totalGradient * gradientUnit;
    double hessian = (double) totalHessian * hessianUnit;
    sidesAreHeavy = rules.lambda() + rules.minChildWeight() > 1e-9 * hessian;
    parentScore = rules.score(gradient, hessian, bounds.clamp(rules.weight(gradient, hessian)));
    // With such sums a weight's square may underflow, and its score exceed the bound.
    this.screens = screens && hessian + rules.lambda() < 1e20;
    skipsRare = this.screens && layout.slots() < FEW_BINS * (long) layout.columns();
    raiseBar();
  }

  /** The best split among the query's columns {@code from} to {@code to - 1}. */
  public Optional<Split> scan(int from, int to) {
    for (int i = from; i < to; i++) {
      int column = query.columns()[i];
      int direction = rules.monotone()[layout.features()[column]];
      if (!layout.categorical()[column]) {
        if (!skipsRare || mayWin(column)) {
          scanNumeric(column, direction);
        }
      } else if (layout.bins()[column] < rules.oneHotBelow()) {
        scanEachCategory(column, direction);
      } else {
        scanCategorySets(column, direction);
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Bounds all of a column's splits at once. One side of each holds only present values, so its
   * gradient lies between the sums of the negative and of the positive bins.
   */
  private boolean mayWin(int column) {
    int first = STRIDE * layout.firstSlots()[column];
    long sum = 0;
    long negative = 0;
    long hessian = 0;
    for (int at = first, end = first + STRIDE * layout.bins()[column]; at < end; at += STRIDE) {
      sum += histogram[at + GRADIENT];
      negative += histogram[at + GRADIENT] & histogram[at + GRADIENT] >> 63;
      hessian += histogram[at + HESSIAN];
    }
    long positive = sum - negative;
    double g = (double) Math.max(positive, -negative) * gradientUnit;
    double h = rules.minChildWeight() + rules.lambda();
    double otherG =
        (double) Math.max(Math.abs(totalGradient - positive), Math.abs(totalGradient - negative))
            * gradientUnit;
    double otherH = (double) (totalHessian - hessian) * hessianUnit + rules.lambda();
    return !(g * g * otherH + otherG * otherG * h < bar * h * otherH);
  }

  /** Upwards with missing values on the right; then, if there are any, downwards with them left. */
  private void scanNumeric(int column, int direction) {
    int first = layout.firstSlots()[column];
    int end = first + layout.bins()[column];
    sweptGradient = 0;
    sweptHessian = 0;
    int found = sweep(first, end, 1, direction);
    if (found >= 0) {
      keep(column, found - first, null, false);
    }
    if (sweptHessian == 0 || (sweptGradient == totalGradient && sweptHessian == totalHessian)) {
      return;
    }
    sweptGradient = totalGradient;
    sweptHessian = totalHessian;
    found = sweep(end - 1, first - 1, -1, direction);
    if (found >= 0) {
      keep(column, found - first - 1, null, true);
    }
  }

  /**
   * Moves slots to the left side (step 1) or from it (step -1), and returns the last that improved
   * on the best split, or -1.
   */
  private int sweep(int from, int stop, int step, int direction) {
    int found = -1;
    int slot = moveToChance(from, stop, step);
    for (; slot != stop; slot = moveToChance(slot + step, stop, step)) {
      // Most of a small node's slots are empty, and repeat the split before them.
      boolean isEmpty =
          (histogram[STRIDE * slot + GRADIENT] | histogram[STRIDE * slot + HESSIAN]) == 0;
      if (!isEmpty && improves(sweptGradient, sweptHessian, direction)) {
        found = slot;
      }
    }
    return found;
  }

  /**
   * Returns the first slot whose move gives a split with a chance. The loop calls nothing.
   *
   * <p>It is the test of {@link #improves} in fewer operations. With l and r for the sides' H + λ,
   * S = l + r and w = G / S, the sides' scores stay below the bar if (G_left − w·l)² &lt; K·l·r,
   * where K = bar / S − w².
   */
  private int moveToChance(int from, int stop, int step) {
    long gradient = sweptGradient;
    long hessian = sweptHessian;
    int slot = from;
    for (; slot != stop; slot += step) {
      gradient += step * histogram[STRIDE * slot + GRADIENT];
      hessian += step * histogram[STRIDE * slot + HESSIAN];
      double left = (double) hessian + lambdaUnits;
      double surplus = (double) gradient - meanGradient * left;
      if (!(surplus * surplus < spread * left * (bothSides - left))) {
        break;
      }
    }
    sweptGradient = gradient;
    sweptHessian = hessian;
    return slot;
  }

  /** Each category goes right in turn: alone, then with the missing values. */
  private void scanEachCategory(int column, int direction) {
    int first = layout.firstSlots()[column];
    int bins = layout.bins()[column];
    long presentGradient = 0;
    long presentHessian = 0;
    for (int code = 0; code < bins; code++) {
      presentGradient += HistogramLayout.gradient(histogram, first + code);
      presentHessian += HistogramLayout.hessian(histogram, first + code);
    }
    for (int code = 0; code < bins; code++) {
      long gradient = HistogramLayout.gradient(histogram, first + code);
      long hessian = HistogramLayout.hessian(histogram, first + code);
      if (improves(totalGradient - gradient, totalHessian - hessian, direction)) {
        keep(column, -1, new int[] {code}, true);
      }
      if (improves(presentGradient - gradient, presentHessian - hessian, direction)) {
        keep(column, -1, new int[] {code}, false);
      }
    }
  }

  /** Orders the categories by weight. The lightest few go right, or else the heaviest few left. */
  private void scanCategorySets(int column, int direction) {
    int first = layout.firstSlots()[column];
    int bins = layout.bins()[column];
    float[] negatedWeights = new float[bins];
    for (int code = 0; code < bins; code++) {
      negatedWeights[code] =
          -rules.weight(
              (double) HistogramLayout.gradient(histogram, first + code) * gradientUnit,
              (double) HistogramLayout.hessian(histogram, first + code) * hessianUnit);
    }
    int[] codes = FloatKeys.descendingOrder(negatedWeights, 0, bins);
    int mostMoved = Math.min(bins, rules.mostCategories()) - 1;

    for (boolean missingGoesLeft : new boolean[] {true, false}) {
      long gradient = missingGoesLeft ? totalGradient : 0;
      long hessian = missingGoesLeft ? totalHessian : 0;
      int sign = missingGoesLeft ? -1 : 1;
      int onTheRight = 0;
      for (int moved = 1; moved <= mostMoved; moved++) {
        int code = codes[missingGoesLeft ? moved - 1 : bins - moved];
        gradient += sign * HistogramLayout.gradient(histogram, first + code);
        hessian += sign * HistogramLayout.hessian(histogram, first + code);
        if (improves(gradient, hessian, direction)) {
          onTheRight = missingGoesLeft ? moved : bins - moved;
        }
      }
      if (onTheRight > 0) {
        keep(column, -1, Arrays.stream(codes, 0, onTheRight).sorted().toArray(), missingGoesLeft);
      }
    }
  }

  /**
   * Tries the split whose left side has these sums. No penalty or constraint lifts a side's score
   * above G² / (H + λ), and comparing that with the bar takes no division.
   */
  private boolean improves(long leftGradient, long leftHessian, int direction) {
    double gl = (double) leftGradient * gradientUnit;
    double hl = (double) leftHessian * hessianUnit;
    double gr = (double) (totalGradient - leftGradient) * gradientUnit;
    double hr = (double) (totalHessian - leftHessian) * hessianUnit;
    double left = hl + rules.lambda();
    double right = hr + rules.lambda();
    if (gl * gl * right + gr * gr * left < bar * left * right) {
      return false;
    }
    float gain = gain(gl, hl, gr, hr, direction);
    if (!(gain > bestGain) || Float.isInfinite(gain)) {
      return false;
    }
    bestGain = gain;
    bestLeftGradient = leftGradient;
    bestLeftHessian = leftHessian;
    raiseBar();
    return true;
  }

  private float gain(double gl, double hl, double gr, double hr, int direction) {
    if (hl <= 0 || hr <= 0 || hl < rules.minChildWeight() || hr < rules.minChildWeight()) {
      return 0;
    }
    float left = bounds.clamp(rules.weight(gl, hl));
    float right = bounds.clamp(rules.weight(gr, hr));
    if ((direction > 0 && left > right) || (direction < 0 && left < right)) {
      return 0;
    }
    return rules.score(gl, hl, left) + rules.score(gr, hr, right) - parentScore;
  }

  private void raiseBar() {
    bar = screens && parentScore >= 0 ? ((double) bestGain + parentScore) * SLACK : 0;
    double barUnits = bar * hessianUnit / gradientUnit / gradientUnit;
    spread = sidesAreHeavy ? Math.max(0, barUnits / bothSides - meanGradient * meanGradient) : 0;
  }

  private void keep(
      int column, int lastLeftBin, int @Nullable [] rightCategories, boolean missingGoesLeft) {
    var left = new GradientSum(bestLeftGradient, bestLeftHessian);
    best =
        new Split(
            new SplitCondition(column, lastLeftBin, rightCategories, missingGoesLeft),
            bestGain,
            List.of(left));
  }
}
