package dev.boostyard.engine.internal.kernel;

import dev.boostyard.engine.internal.math.PortableMath;

/** The fallback, and the definition of what {@link VectorKernels} must compute. */
public final class PlainKernels implements Kernels {
  @Override
  public void addNarrow(
      long[] words, int shift, long[] pairs, int rows, long[] histogram, int[] starts) {
    add(words, shift, Byte.SIZE, pairs, rows, histogram, starts);
  }

  @Override
  public void addWide(long[] words, long[] pairs, int rows, long[] histogram, int[] starts) {
    add(words, 0, Character.SIZE, pairs, rows, histogram, starts);
  }

  private static void add(
      long[] words, int shift, int bits, long[] pairs, int rows, long[] histogram, int[] starts) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < 4; column++) {
        int bin = (int) (words[row] >>> (shift + column * bits)) & ((1 << bits) - 1);
        histogram[starts[column] + 2 * bin] += pairs[2 * row];
        histogram[starts[column] + 2 * bin + 1] += pairs[2 * row + 1];
      }
    }
  }

  @Override
  public void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram) {
    for (int entry = from; entry < to; entry++) {
      histogram[2 * slots[entry]] += pairs[2 * row];
      histogram[2 * slots[entry] + 1] += pairs[2 * row + 1];
    }
  }

  @Override
  public void exp(float[] values, int from, int to) {
    for (int i = from; i < to; i++) {
      values[i] = PortableMath.exp(values[i]);
    }
  }

  @Override
  public void log(double[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] = PortableMath.log(values[i]);
    }
  }
}
