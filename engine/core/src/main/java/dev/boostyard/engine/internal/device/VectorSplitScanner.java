package dev.boostyard.engine.internal.device;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.SplitQuery.Bounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best split of a node whose leaves are vectors. A split's gain is the sum of its gains
 * for all outputs, and {@code min_child_weight} applies to the outputs' mean hessian.
 *
 * <p>It tries the candidates of {@link SplitScanner}, in the same order. But it scores a series of
 * them for one output at a time, so that it reads each output's histogram from start to end.
 */
public final class VectorSplitScanner {
  /** One output's histogram, which starts at slot {@code start} of an array. */
  public record Histogram(long[] sums, int start) {
    GradientSum at(int slot) {
      return GradientSum.at(sums, start + slot);
    }
  }

  /** A series of splits of one column. */
  private interface Candidates {
    /** Writes one output's sums of each candidate's left side, laid out like a histogram. */
    void sumLeftSides(Histogram histogram, GradientSum total, long[] into);
  }

  private final BinLayout layout;
  private final SplitRules rules;
  private final List<GradientScale> scales;
  private final SplitQuery query;
  private final Histogram[] histograms;
  private final boolean isMonotone;
  private final double parentScore;

  private float bestGain = SplitRules.LEAST_GAIN;
  private @Nullable Split best;

  // By candidate. The last three are summed over the outputs.
  private long[] leftSides = new long[0];
  private double[] scores = new double[0];
  private double[] leftHessians = new double[0];
  private double[] rightHessians = new double[0];

  /** Takes a scale and a histogram for each output. */
  public VectorSplitScanner(
      BinLayout layout,
      SplitRules rules,
      List<GradientScale> scales,
      SplitQuery query,
      List<Histogram> byOutput) {
    this.layout = layout;
    this.rules = rules;
    this.scales = scales;
    this.query = query;
    histograms = byOutput.toArray(Histogram[]::new);
    isMonotone = rules.isMonotone();
    double score = 0;
    for (int output = 0; output < histograms.length; output++) {
      RealSum total = scales.get(output).toReal(query.totals().get(output));
      score += rules.score(total, query.bounds().get(output).clamp(rules.weight(total)));
    }
    parentScore = score;
  }

  /** The best split among the query's columns {@code from} to {@code to - 1}. */
  public Optional<Split> scan(int from, int to) {
    for (int i = from; i < to; i++) {
      int column = query.columns()[i];
      if (!layout.categorical()[column]) {
        scanNumeric(column);
      } else if (layout.bins()[column] < rules.oneHotBelow()) {
        scanEachCategory(column);
      } else {
        scanCategorySets(column);
      }
    }
    return Optional.ofNullable(best);
  }

  /** Upwards with missing values on the right; then, if there are any, downwards with them left. */
  private void scanNumeric(int column) {
    int first = layout.firstSlots()[column];
    int[] upwards = occupiedSlots(column);
    tryAll(
        column,
        upwards.length,
        movingLeft(upwards, upwards.length),
        i -> new SplitCondition(column, upwards[i] - first, null, false));
    if (hasMissing(column)) {
      int[] downwards = reversed(upwards);
      tryAll(
          column,
          downwards.length,
          movingRight(downwards, downwards.length),
          i -> new SplitCondition(column, downwards[i] - first - 1, null, true));
    }
  }

  /** Each category goes right in turn: alone, then with the missing values. */
  private void scanEachCategory(int column) {
    int first = layout.firstSlots()[column];
    int count = 2 * layout.bins()[column];
    Candidates each =
        (histogram, total, into) -> {
          GradientSum present = sumOfBins(histogram, column);
          for (int i = 0; i < count; i++) {
            GradientSum rest = i % 2 == 0 ? total : present;
            GradientSum left = rest.minus(histogram.at(first + i / 2));
            into[STRIDE * i + GRADIENT] = left.gradient();
            into[STRIDE * i + HESSIAN] = left.hessian();
          }
        };
    tryAll(column, count, each, i -> new SplitCondition(column, -1, new int[] {i / 2}, i % 2 == 0));
  }

  /** The lowest few categories go right, or else the highest few left. */
  private void scanCategorySets(int column) {
    int first = layout.firstSlots()[column];
    int[] slots = orderCategories(column);
    int count = Math.min(slots.length, rules.mostCategories()) - 1;
    IntFunction<int[]> lowest =
        size -> Arrays.stream(slots, 0, size).map(slot -> slot - first).sorted().toArray();
    tryAll(
        column,
        count,
        movingRight(slots, count),
        i -> new SplitCondition(column, -1, lowest.apply(i + 1), true));
    tryAll(
        column,
        count,
        movingLeft(reversed(slots), count),
        i -> new SplitCondition(column, -1, lowest.apply(slots.length - 1 - i), false));
  }

  /** Their slots, by how far each category's weights point in the direction of the node's. */
  private int[] orderCategories(int column) {
    int first = layout.firstSlots()[column];
    double[] projections = new double[layout.bins()[column]];
    for (int output = 0; output < histograms.length; output++) {
      GradientScale scale = scales.get(output);
      float ofNode = rules.weight(scale.toReal(query.totals().get(output)));
      for (int code = 0; code < projections.length; code++) {
        GradientSum sum = histograms[output].at(first + code);
        projections[code] += ofNode * rules.weight(scale.toReal(sum));
      }
    }
    return IntStream.range(first, first + projections.length)
        .boxed()
        .sorted(Comparator.comparingDouble(slot -> projections[slot - first]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /** Candidate {@code i} has the first {@code i + 1} slots on the left. */
  private static Candidates movingLeft(int[] slots, int count) {
    return (histogram, _, into) -> move(histogram, slots, count, new GradientSum(0, 0), 1, into);
  }

  /** Candidate {@code i} has the first {@code i + 1} slots on the right. */
  private static Candidates movingRight(int[] slots, int count) {
    return (histogram, total, into) -> move(histogram, slots, count, total, -1, into);
  }

  private static void move(
      Histogram histogram, int[] slots, int count, GradientSum left, int sign, long[] into) {
    long[] sums = histogram.sums;
    long gradient = left.gradient();
    long hessian = left.hessian();
    for (int i = 0; i < count; i++) {
      int at = STRIDE * (histogram.start + slots[i]);
      gradient += sign * sums[at + GRADIENT];
      hessian += sign * sums[at + HESSIAN];
      into[STRIDE * i + GRADIENT] = gradient;
      into[STRIDE * i + HESSIAN] = hessian;
    }
  }

  /** Keeps the first of the candidates that gains most, if it beats the best so far. */
  private void tryAll(
      int column, int count, Candidates candidates, IntFunction<SplitCondition> conditions) {
    clear(count);
    for (int output = 0; output < histograms.length; output++) {
      candidates.sumLeftSides(histograms[output], query.totals().get(output), leftSides);
      if (isMonotone || rules.maxDeltaStep() > 0 || rules.alpha() > 0) {
        addScores(output, count, rules.monotone()[layout.features()[column]]);
      } else {
        addUnconstrainedScores(output, count);
      }
    }
    int winner = improveOnBest(count);
    if (winner >= 0) {
      List<GradientSum> left = new ArrayList<>();
      for (int output = 0; output < histograms.length; output++) {
        candidates.sumLeftSides(histograms[output], query.totals().get(output), leftSides);
        left.add(GradientSum.at(leftSides, winner));
      }
      best = new Split(conditions.apply(winner), bestGain, left);
    }
  }

  private void clear(int count) {
    if (scores.length < count) {
      leftSides = new long[HistogramLayout.length(count)];
      scores = new double[count];
      leftHessians = new double[count];
      rightHessians = new double[count];
    }
    Arrays.fill(scores, 0, count, 0);
    Arrays.fill(leftHessians, 0, count, 0);
    Arrays.fill(rightHessians, 0, count, 0);
  }

  private void addScores(int output, int count, int direction) {
    GradientScale scale = scales.get(output);
    GradientSum total = query.totals().get(output);
    Bounds bounds = query.bounds().get(output);
    for (int i = 0; i < count; i++) {
      GradientSum leftSum = GradientSum.at(leftSides, i);
      RealSum left = scale.toReal(leftSum);
      RealSum right = scale.toReal(total.minus(leftSum));
      if (isMonotone) {
        SplitRules.Weights weights = rules.weights(left, right, bounds, direction);
        scores[i] += rules.score(left, weights.left()) + rules.score(right, weights.right());
      } else {
        scores[i] += rules.bestScore(left) + rules.bestScore(right);
      }
      leftHessians[i] += left.hessian();
      rightHessians[i] += right.hessian();
    }
  }

  /** The usual case of {@link #addScores}, G² / (H + λ) for either side, with one division. */
  private void addUnconstrainedScores(int output, int count) {
    double gradientUnit = scales.get(output).gradient().unit();
    double hessianUnit = scales.get(output).hessian().unit();
    long totalGradient = query.totals().get(output).gradient();
    long totalHessian = query.totals().get(output).hessian();
    double lambda = rules.lambda();
    for (int i = 0; i < count; i++) {
      long gradient = leftSides[STRIDE * i + GRADIENT];
      long hessian = leftSides[STRIDE * i + HESSIAN];
      double gl = (double) gradient * gradientUnit;
      double hl = (double) hessian * hessianUnit;
      double gr = (double) (totalGradient - gradient) * gradientUnit;
      double hr = (double) (totalHessian - hessian) * hessianUnit;
      double left = hl + lambda;
      double right = hr + lambda;
      if (hessian > 0 && hessian < totalHessian) {
        scores[i] += (gl * gl * right + gr * gr * left) / (left * right);
      } else {
        scores[i] += (hl > 0 ? gl * gl / left : 0) + (hr > 0 ? gr * gr / right : 0);
      }
      leftHessians[i] += hl;
      rightHessians[i] += hr;
    }
  }

  /** Raises the best gain, and returns the candidate that has it, or -1. */
  private int improveOnBest(int count) {
    int winner = -1;
    for (int i = 0; i < count; i++) {
      float gain = (float) (scores[i] - parentScore);
      if (gain > bestGain && Float.isFinite(gain)) {
        double lighter = Math.min(leftHessians[i], rightHessians[i]) / histograms.length;
        if (lighter > 0 && lighter >= rules.minChildWeight()) {
          bestGain = gain;
          winner = i;
        }
      }
    }
    return winner;
  }

  /** Most of a small node's slots are empty, and would repeat the split before them. */
  private int[] occupiedSlots(int column) {
    int[] slots = new int[layout.bins()[column]];
    int count = 0;
    for (int slot = layout.firstSlots()[column], end = slot + slots.length; slot < end; slot++) {
      if (!isEmpty(slot)) {
        slots[count++] = slot;
      }
    }
    return Arrays.copyOf(slots, count);
  }

  private boolean isEmpty(int slot) {
    for (Histogram histogram : histograms) {
      int at = STRIDE * (histogram.start + slot);
      if ((histogram.sums[at + GRADIENT] | histogram.sums[at + HESSIAN]) != 0) {
        return false;
      }
    }
    return true;
  }

  private boolean hasMissing(int column) {
    for (int output = 0; output < histograms.length; output++) {
      if (!sumOfBins(histograms[output], column).equals(query.totals().get(output))) {
        return true;
      }
    }
    return false;
  }

  private GradientSum sumOfBins(Histogram histogram, int column) {
    long gradient = 0;
    long hessian = 0;
    int first = histogram.start + layout.firstSlots()[column];
    for (int slot = first, end = first + layout.bins()[column]; slot < end; slot++) {
      gradient += histogram.sums[STRIDE * slot + GRADIENT];
      hessian += histogram.sums[STRIDE * slot + HESSIAN];
    }
    return new GradientSum(gradient, hessian);
  }

  private static int[] reversed(int[] slots) {
    int[] reversed = new int[slots.length];
    Arrays.setAll(reversed, i -> slots[slots.length - 1 - i]);
    return reversed;
  }
}
