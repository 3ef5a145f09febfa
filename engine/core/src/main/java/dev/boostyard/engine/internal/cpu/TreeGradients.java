package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;

import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.device.Device.Extremes;
import dev.boostyard.engine.internal.device.Device.Tally;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.GradientSum;
import dev.boostyard.engine.internal.device.RowCount;
import dev.boostyard.engine.internal.device.RowSample;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.objective.Gradients;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Takes one output's gradients through sampling to the fixed-point pairs that a tree sums. */
final class TreeGradients {
  private static final int BATCH = 1024;
  private static final ThreadLocal<double[][]> BUFFERS =
      ThreadLocal.withInitial(() -> new double[STRIDE][BATCH]);

  /** By row, what gradient-based sampling goes by. */
  record Importance(float[] gradients, float[] hessians) {}

  private final Gradients all;
  private final long[] rowIds;
  private final ThreadPool threads;

  private final PairArray pairs;

  private Gradients sampled = new Gradients(1, 0);
  private float[] gradients = new float[0];
  private float[] hessians = new float[0];
  private boolean isSampled;

  TreeGradients(Gradients all, long[] rowIds, PairArray pairs, ThreadPool threads) {
    this.all = all;
    this.rowIds = rowIds;
    this.threads = threads;
    this.pairs = pairs;
  }

  /** Whether the latest sample may have left rows out. */
  boolean isSampled() {
    return isSampled;
  }

  Tally tallyImportance(Importance by, float threshold, FixedPoint scale) {
    var reaching = new AtomicLong();
    var sumBelow = new AtomicLong();
    forRows(
        (from, to, _) -> {
          long count = 0;
          long sum = 0;
          for (int row = from; row < to; row++) {
            float importance = RowSample.importance(by.gradients[row], by.hessians[row]);
            count += importance >= threshold ? 1 : 0;
            sum += importance >= threshold ? 0 : scale.round(importance);
          }
          reaching.addAndGet(count);
          sumBelow.addAndGet(sum);
        });
    return new Tally(reaching.get(), sumBelow.get());
  }

  Extremes sample(int output, Importance by, RowSample sample) {
    isSampled = !sample.keepsAll();
    if (isSampled && sampled.gradients()[0].length != rowIds.length) {
      sampled = new Gradients(1, rowIds.length);
    }
    gradients = isSampled ? sampled.gradients()[0] : all.gradients()[output];
    hessians = isSampled ? sampled.hessians()[0] : all.hessians()[output];
    var gradientBits = new AtomicInteger();
    var hessianBits = new AtomicInteger();
    forRows(
        (from, to, _) -> {
          if (sample.threshold() > 0) {
            draw(all.gradients()[output], all.hessians()[output], by, sample, from, to);
          } else if (isSampled) {
            drawUniformly(all.gradients()[output], all.hessians()[output], sample, from, to);
          }
          gradientBits.accumulateAndGet(largestBits(gradients, from, to), Math::max);
          hessianBits.accumulateAndGet(largestBits(hessians, from, to), Math::max);
        });
    return new Extremes(
        Float.intBitsToFloat(gradientBits.get()), Float.intBitsToFloat(hessianBits.get()));
  }

  GradientSum toFixedPoint(GradientScale scale) {
    var gradientSum = new AtomicLong();
    var hessianSum = new AtomicLong();
    forRows(
        (from, to, _) -> {
          GradientSum sum = round(scale, from, to);
          if (scale.count().isOn()) {
            sum = new GradientSum(sum.gradient(), countRows(scale.count(), from, to));
          }
          gradientSum.addAndGet(sum.gradient());
          hessianSum.addAndGet(sum.hessian());
        });
    return new GradientSum(gradientSum.get(), hessianSum.get());
  }

  private void draw(
      float[] allGradients,
      float[] allHessians,
      Importance by,
      RowSample sample,
      int from,
      int to) {
    for (int row = from; row < to; row++) {
      float divisor = sample.divisor(rowIds[row], by.gradients[row], by.hessians[row]);
      gradients[row] = divisor == 0 ? 0 : allGradients[row] / divisor;
      hessians[row] = divisor == 0 ? 0 : allHessians[row] / divisor;
    }
  }

  /** As {@link #draw}, but by a mask, since a branch on a draw is often mispredicted. */
  private void drawUniformly(
      float[] allGradients, float[] allHessians, RowSample sample, int from, int to) {
    Randomness random = sample.random();
    double rate = sample.rate();
    for (int row = from; row < to; row++) {
      int kept = (int) (Double.doubleToRawLongBits(random.uniform(rowIds[row]) - rate) >> 63);
      gradients[row] = Float.intBitsToFloat(Float.floatToRawIntBits(allGradients[row]) & kept);
      hessians[row] = Float.intBitsToFloat(Float.floatToRawIntBits(allHessians[row]) & kept);
    }
  }

  private GradientSum round(GradientScale scale, int from, int to) {
    double[][] started = BUFFERS.get();
    var sum = new GradientSum(0, 0);
    for (int first = from, count; first < to; first += count) {
      count = Math.min(BATCH, to - first);
      scale.gradient().startRounding(gradients, first, count, started[GRADIENT]);
      scale.hessian().startRounding(hessians, first, count, started[HESSIAN]);
      sum =
          sum.plus(
              store(started[GRADIENT], started[HESSIAN], scale.hessian(), first, first + count));
    }
    return sum;
  }

  /** The JIT drops the bounds checks only if it knows the stride, which halves the time. */
  private GradientSum store(
      double[] ofGradients, double[] ofHessians, FixedPoint hessianScale, int from, int to) {
    long gradientSum = 0;
    long hessianSum = 0;
    long[] values = pairs.values();
    int first = pairs.first();
    boolean isAlone = pairs.stride() == STRIDE;
    for (int row = from; row < to; row++) {
      long gradient = FixedPoint.finishRounding(ofGradients[row - from]);
      long hessian =
          hessianScale.vanishes(hessians[row])
              ? 1
              : FixedPoint.finishRounding(ofHessians[row - from]);
      if (isAlone) {
        values[STRIDE * row + GRADIENT] = gradient;
        values[STRIDE * row + HESSIAN] = hessian;
      } else {
        values[first + Quads.STRIDE * row + GRADIENT] = gradient;
        values[first + Quads.STRIDE * row + HESSIAN] = hessian;
      }
      gradientSum += gradient;
      hessianSum += hessian;
    }
    return new GradientSum(gradientSum, hessianSum);
  }

  /** Returns the sum of the hessians, which then hold their rows' count. */
  private long countRows(RowCount count, int from, int to) {
    long sum = 0;
    long[] values = pairs.values();
    for (int row = from; row < to; row++) {
      int at = pairs.first() + pairs.stride() * row + HESSIAN;
      values[at] = count.mark(values[at]);
      sum += values[at];
    }
    return sum;
  }

  /** Without their sign, floats order as their bits do, with NaN above all. */
  private static int largestBits(float[] values, int from, int to) {
    int largest = 0;
    for (int row = from; row < to; row++) {
      int bits = Float.floatToRawIntBits(values[row]) & Integer.MAX_VALUE;
      if (bits > largest) { // Seldom true, whereas each Math.max would wait for the one before.
        largest = bits;
      }
    }
    return largest;
  }

  private void forRows(ThreadPool.RangeTask task) {
    threads.forEvenRanges(rowIds.length, ExecutionContext.ROWS_PER_TASK, task);
  }
}
