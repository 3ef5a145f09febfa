package dev.boostyard.engine.internal.explain;

import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.predict.Batch;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Predicts all rows at each point of a grid, and averages them. One thread sums all of a point's
 * rows in order, so neither threads nor chunks change the bits.
 */
public final class GridAverages {
  private static final int ROWS_AT_A_TIME = 1024;

  private final List<FeatureChunk> chunks;
  private final int rows;
  private final float[][] baseMargins;
  private final Forest forest;
  private final Link link;
  private final Thread caller = Thread.currentThread();

  /** {@code baseMargins} are by output and row. */
  public GridAverages(Batch batch, float[][] baseMargins, Forest forest, Link link) {
    AxisValues.requireRows(batch);
    this.chunks = batch.chunks();
    this.rows = batch.rows();
    this.baseMargins = baseMargins;
    this.forest = forest;
    this.link = link;
  }

  /** By output and point. */
  public double[][] over(Grid grid, int threads) {
    double[][] averages = new double[baseMargins.length][grid.points()];
    try (var workers = new ThreadPool(Math.min(threads, grid.points()))) {
      workers.forEach(
          grid.points(),
          (point, _) -> {
            double[] sums = sumsAt(grid, point);
            for (int output = 0; output < sums.length; output++) {
              averages[output][point] = sums[output] / rows;
            }
          });
    }
    return averages;
  }

  private double[] sumsAt(Grid grid, int point) {
    double[] sums = new double[baseMargins.length];
    int offset = 0;
    for (FeatureChunk original : chunks) {
      FeatureChunk chunk = grid.apply(point, original);
      for (int from = 0; from < chunk.rows(); from += ROWS_AT_A_TIME) {
        add(chunk, from, Math.min(from + ROWS_AT_A_TIME, chunk.rows()), offset, sums);
      }
      offset += chunk.rows();
    }
    return sums;
  }

  private void add(FeatureChunk chunk, int from, int to, int offset, double[] sums) {
    if (caller.isInterrupted()) {
      throw new CancellationException("partial dependence was interrupted");
    }
    float[][] values = new float[sums.length][];
    Arrays.setAll(values, k -> Arrays.copyOfRange(baseMargins[k], offset + from, offset + to));
    forest.addTo(chunk, from, to, values, -from);
    link.toPredictions(values, 0, to - from);
    for (int output = 0; output < sums.length; output++) {
      for (float value : values[output]) {
        sums[output] += value;
      }
    }
  }
}
