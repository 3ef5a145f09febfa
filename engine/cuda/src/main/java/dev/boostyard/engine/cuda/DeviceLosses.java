package dev.boostyard.engine.cuda;

import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.params.MetricName;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Sums the losses of the usual training metrics on the card: see {@code losses.cuh}. */
final class DeviceLosses {
  private static final int DIGITS = 67;

  /** What the words after the digits count. */
  private static final double[] SPECIALS = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  private static final int WORDS = DIGITS + SPECIALS.length;
  private static final int SHARED_BYTES = WORDS * Long.BYTES * 32;

  private enum Loss {
    SQUARED(0),
    LOG_LOSS(1),
    CLASS_LOG_LOSS(2);

    /** Its value in the kernels' {@code Loss}. */
    final int code;

    Loss(int code) {
      this.code = code;
    }
  }

  private final Gpu gpu;
  private final DeviceObjective objective;
  private final Link link;
  private final int rows;
  private final Kernel sumLosses;

  DeviceLosses(Gpu gpu, DeviceObjective objective, Link link, int rows) {
    this.gpu = gpu;
    this.objective = objective;
    this.link = link;
    this.rows = rows;
    sumLosses = gpu.kernel("sum_losses");
  }

  Optional<double[]> sum(MetricName.Kind metric) {
    boolean classes = link == Link.SOFTMAX;
    Loss loss =
        switch (metric) {
          case RMSE -> classes ? null : Loss.SQUARED;
          case LOGLOSS -> classes ? null : Loss.LOG_LOSS;
          case MLOGLOSS -> classes ? Loss.CLASS_LOG_LOSS : null;
          default -> null;
        };
    if (loss == null || !objective.runsOnCard()) {
      return Optional.empty();
    }
    long total = gpu.copier.send(new KernelInput().zeros(2 * WORDS));
    sumLosses.launch(
        gpu.over(rows).sharing(SHARED_BYTES),
        loss.code,
        link == Link.LOGIT ? 1 : 0,
        objective.margins.lines(),
        rows,
        objective.margins.line(0),
        objective.labels.line(0),
        objective.labels.lines(),
        objective.weights.line(0),
        total);
    return Optional.of(terms(gpu.copier.fetchLongs(total, WORDS)));
  }

  /** Half a word fits a double exactly, and the losses of floats reach neither end of its range. */
  private static double[] terms(long[] words) {
    DoubleStream.Builder terms = DoubleStream.builder();
    for (int digit = 0; digit < DIGITS; digit++) {
      int exponent = Integer.SIZE * digit - 1074;
      terms.add(Math.scalb((double) (words[digit] & 0xffff_ffffL), exponent));
      terms.add(Math.scalb((double) (words[digit] >> Integer.SIZE), exponent + Integer.SIZE));
    }
    for (int special = 0; special < SPECIALS.length; special++) {
      terms.add(words[DIGITS + special] > 0 ? SPECIALS[special] : 0);
    }
    return terms.build().toArray();
  }
}
