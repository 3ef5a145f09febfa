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
  private static final int FEW_BINS = 64;

  /** With fewer bins, trying every split costs less than screening them. */
  private static final int LEAST_SCREENED_BINS = 6;

  private final BinLayout layout;
  private final SplitRules rules;
  private final SplitQuery query;
  private final SplitQuery.Bounds bounds;
  private final long[] histogram;
  private final long totalGradient;
  private final long totalHessian;
  private final double gradientUnit;
  private final double hessianUnit;
  private final RowCount count;
  private final float parentScore;
  private final Screening screening;
  private final @Nullable SplitScreen screen;
  private final VectorSplitScanner.Histogram[] screened;

  /** Where columns have few bins, most of them are mostly missing, as in sparse data. */
  private final boolean skipsRare;

  private float bestGain = SplitRules.LEAST_GAIN;
  private long bestLeftGradient;
  private long bestLeftHessian;
  private @Nullable SplitCondition best;

  /** What the children's scores must add up to, at least, for a split to have a chance. */
  private double bar;

  public SplitScanner(
      BinLayout layout,
      SplitRules rules,
      GradientScale scale,
      SplitQuery query,
      long[] histogram,
      Screening screening) {
    this.layout = layout;
    this.rules = rules;
    this.query = query;
    this.histogram = histogram;
    this.screening = screening;
    bounds = query.bounds().getFirst();
    totalGradient = query.totals().getFirst().gradient();
    totalHessian = query.totals().getFirst().hessian();
    gradientUnit = scale.gradient().unit();
    hessianUnit = scale.hessian().unit();
    count = scale.count();
    double gradient = (double) totalGradient * gradientUnit;
    double hessian = (double) totalHessian * hessianUnit;
    parentScore = rules.score(gradient, hessian, bounds.clamp(rules.weight(gradient, hessian)));
    // With such sums a weight's square may underflow, and its score exceed the bound.
    boolean isBounded =
        screening != Screening.NONE && hessian + rules.lambda() < 1e20 && parentScore >= 0;
    screen = isBounded ? SplitScreen.of(rules, List.of(scale), query) : null;
    screened = new VectorSplitScanner.Histogram[] {new VectorSplitScanner.Histogram(histogram, 0)};
    skipsRare = isBounded && layout.slots() < FEW_BINS * (long) layout.columns();
    raiseBar(bestGain);
  }

  /** The best split among the query's columns {@code from} to {@code to - 1}. */
  public Optional<Split> scan(int from, int to) {
    for (int i = from; i < to; i++) {
      int column = query.columns()[i];
      int direction = rules.direction(layout.features()[column]);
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
    if (best == null) {
      return Optional.empty();
    }
    if (best.rightCategories() != null) {
      Arrays.sort(best.rightCategories());
    }
    var left = new GradientSum(bestLeftGradient, bestLeftHessian);
    return Optional.of(new Split(best, bestGain, List.of(left)));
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
    if (screen == null || layout.bins()[column] < LEAST_SCREENED_BINS) {
      scanEveryBin(column, direction);
      return;
    }
    int first = layout.firstSlots()[column];
    if (screening == Screening.COLUMNS_FIRST
        && !screen.columnMayReach(histogram, first, layout.bins()[column], bar)) {
      return;
    }
    screen.sum(screened, first, layout.bins()[column]);
    scanScreened(screen, column, false, direction);
    if (screen.hasMissing() && screen.present(0).hessian() != 0) {
      scanScreened(screen, column, true, direction);
    }
  }

  private void scanScreened(
      SplitScreen splits, int column, boolean missingGoesLeft, int direction) {
    if (!splits.mayReach(bar, missingGoesLeft)) {
      return;
    }
    int likeliest = splits.likeliest();
    raiseBar(gain(splits.leftGradient(0, likeliest), splits.leftHessian(0, likeliest), direction));
    int found = -1;
    for (int split = splits.start(); (split = splits.next(split, bar)) >= 0; ) {
      if (improves(splits.leftGradient(0, split), splits.leftHessian(0, split), direction)) {
        found = split;
      }
    }
    if (found >= 0) {
      keep(column, found - 1, null, missingGoesLeft);
    }
  }

  private void scanEveryBin(int column, int direction) {
    int first = layout.firstSlots()[column];
    int bins = layout.bins()[column];
    for (int sign = 1; sign >= -1; sign -= 2) {
      boolean missingGoesLeft = sign < 0;
      long gradient = missingGoesLeft ? totalGradient : 0;
      long hessian = missingGoesLeft ? totalHessian : 0;
      int found = -1;
      for (int moved = 0; moved < bins; moved++) {
        int bin = missingGoesLeft ? bins - 1 - moved : moved;
        int at = STRIDE * (first + bin);
        gradient += sign * histogram[at + GRADIENT];
        hessian += sign * histogram[at + HESSIAN];
        boolean isEmpty = (histogram[at + GRADIENT] | histogram[at + HESSIAN]) == 0;
        if (!isEmpty && improves(gradient, hessian, direction)) {
          found = bin;
        }
      }
      if (found >= 0) {
        keep(column, missingGoesLeft ? found - 1 : found, null, missingGoesLeft);
      }
      if (hessian == 0 || (gradient == totalGradient && hessian == totalHessian)) {
        return;
      }
    }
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
    long missingGradient = totalGradient;
    long missingHessian = totalHessian;
    for (int code = 0; code < bins; code++) {
      missingGradient -= HistogramLayout.gradient(histogram, first + code);
      missingHessian -= HistogramLayout.hessian(histogram, first + code);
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
        keep(column, -1, Arrays.copyOf(codes, onTheRight), missingGoesLeft);
      }
      if (screen != null && mostMoved == bins - 1 && missingGradient == 0 && missingHessian == 0) {
        return; // From the other end come the same splits, and a tie does not replace the best.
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
    float gain = gain(leftGradient, leftHessian, direction);
    if (!(gain > bestGain)) {
      return false;
    }
    bestGain = gain;
    bestLeftGradient = leftGradient;
    bestLeftHessian = leftHessian;
    raiseBar(gain);
    return true;
  }

  /** Zero for a split that is not allowed. */
  private float gain(long leftGradient, long leftHessian, int direction) {
    double gl = (double) leftGradient * gradientUnit;
    double hl = (double) leftHessian * hessianUnit;
    double gr = (double) (totalGradient - leftGradient) * gradientUnit;
    double hr = (double) (totalHessian - leftHessian) * hessianUnit;
    if (hl <= 0 || hr <= 0 || hl < rules.minChildWeight() || hr < rules.minChildWeight()) {
      return 0;
    }
    if (!count.allowsSplit(leftHessian, totalHessian)) {
      return 0;
    }
    float left = bounds.clamp(rules.weight(gl, hl));
    float right = bounds.clamp(rules.weight(gr, hr));
    if ((direction > 0 && left > right) || (direction < 0 && left < right)) {
      return 0;
    }
    float gain = rules.score(gl, hl, left) + rules.score(gr, hr, right) - parentScore;
    return Float.isFinite(gain) ? gain : 0;
  }

  /** From now on, splits that surely gain less are passed over. */
  private void raiseBar(float gain) {
    if (screen != null) {
      bar = Math.max(bar, ((double) gain + parentScore) * SplitScreen.SLACK);
    }
  }

  private void keep(
      int column, int lastLeftBin, int @Nullable [] rightCategories, boolean missingGoesLeft) {
    best = new SplitCondition(column, lastLeftBin, rightCategories, missingGoesLeft);
  }
}
