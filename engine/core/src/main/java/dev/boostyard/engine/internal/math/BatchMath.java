package dev.boostyard.engine.internal.math;

import java.util.Arrays;

/**
 * {@link PortableMath}'s functions of many values, with the same bits. Each loop here is simple
 * enough for the JIT to compile it in SIMD, which it will not do if it stores to one array of
 * floats and loads from another at a different index.
 */
public final class BatchMath {
  private static final int BATCH = 1024;

  /**
   * One row's prediction, on a thread of its own, would pay more for the buffers than they save.
   */
  private static final int FEWEST_VALUES = 8;

  private static final ThreadLocal<double[]> BUFFER =
      ThreadLocal.withInitial(() -> new double[BATCH]);

  private BatchMath() {}

  /** Replaces values with their exponentials. */
  public static void exp(float[] values, int from, int to) {
    if (to - from < FEWEST_VALUES) {
      for (int i = from; i < to; i++) {
        values[i] = PortableMath.exp(values[i]);
      }
      return;
    }
    double[] buffer = BUFFER.get();
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      widen(values, start, count, 1, buffer);
      ReadyMath.forExp().exp(buffer, MathKernels.padded(count));
      narrow(buffer, count, values, start);
    }
  }

  /** Writes the margins' sigmoids to the same places of {@code into}, which may be their array. */
  public static void sigmoid(float[] margins, int from, int to, float[] into) {
    if (to - from < FEWEST_VALUES) {
      for (int i = from; i < to; i++) {
        into[i] = PortableMath.sigmoid(margins[i]);
      }
      return;
    }
    double[] buffer = BUFFER.get();
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      widen(margins, start, count, -1, buffer);
      ReadyMath.forExp().exp(buffer, MathKernels.padded(count));
      finishSigmoid(buffer, count, into, start);
    }
  }

  /** Replaces some rows of {@code values[class][row]} with their softmax. */
  public static void softmax(float[][] values, int from, int to) {
    if (to - from < FEWEST_VALUES) {
      for (int row = from; row < to; row++) {
        softmax(values, row);
      }
      return;
    }
    int size = MathKernels.padded(Math.min(BATCH, to - from));
    double[] largest = new double[size];
    double[] powers = new double[size];
    double[] sums = new double[size];
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      widen(values[0], start, count, 1, largest);
      for (float[] ofClass : values) {
        raise(largest, ofClass, start, count);
      }
      Arrays.fill(sums, 0);
      for (float[] ofClass : values) {
        subtract(ofClass, start, count, largest, powers);
        ReadyMath.forExp().exp(powers, MathKernels.padded(count));
        narrow(powers, count, ofClass, start);
        add(ofClass, start, count, sums);
      }
      for (float[] ofClass : values) {
        divide(ofClass, start, count, sums);
      }
    }
  }

  private static void softmax(float[][] values, int row) {
    float largest = values[0][row];
    for (float[] ofClass : values) {
      largest = Math.max(largest, ofClass[row]);
    }
    double sum = 0;
    for (float[] ofClass : values) {
      ofClass[row] = PortableMath.exp(ofClass[row] - largest);
      sum += ofClass[row];
    }
    for (float[] ofClass : values) {
      ofClass[row] /= (float) sum;
    }
  }

  /**
   * Replaces the first values, which are NaN or else finite and normal, with their logarithms. The
   * array is an {@link ExactSum.Batch}'s, and what follows them is spoilt.
   */
  public static void log(double[] values, int count) {
    Arrays.fill(values, count, MathKernels.padded(count), 1);
    ReadyMath.forLog().log(values, MathKernels.padded(count));
  }

  private static void widen(float[] values, int start, int count, float sign, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = sign * values[start + i];
    }
  }

  private static void narrow(double[] values, int count, float[] into, int start) {
    for (int i = 0; i < count; i++) {
      into[start + i] = (float) values[i];
    }
  }

  private static void finishSigmoid(double[] powers, int count, float[] into, int start) {
    for (int i = 0; i < count; i++) {
      into[start + i] = 1 / ((float) powers[i] + 1);
    }
  }

  private static void raise(double[] largest, float[] values, int start, int count) {
    for (int i = 0; i < count; i++) {
      largest[i] = Math.max(largest[i], values[start + i]);
    }
  }

  private static void subtract(
      float[] values, int start, int count, double[] largest, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = values[start + i] - (float) largest[i];
    }
  }

  private static void add(float[] values, int start, int count, double[] sums) {
    for (int i = 0; i < count; i++) {
      sums[i] += values[start + i];
    }
  }

  private static void divide(float[] values, int start, int count, double[] sums) {
    for (int i = 0; i < count; i++) {
      values[start + i] /= (float) sums[i];
    }
  }
}
