package dev.boostyard.engine.internal.kernel;

import dev.boostyard.engine.internal.support.VectorApi;

/**
 * The loops in which training spends its time. Both implementations give the same bits.
 *
 * <p>A histogram holds a gradient and a hessian sum per slot, side by side, and so does {@code
 * pairs} per row. Nothing here checks that a bin lies within its histogram when the JVM runs with
 * {@code VECTOR_ACCESS_OOB_CHECK=0}; bins come from {@code BinLayout}, which keeps them there.
 */
public interface Kernels {
  /** The Vector API where the JVM was started with its module, else plain loops. */
  static Kernels best() {
    return KernelChoice.BEST;
  }

  /** Whether {@link #best} had to do without the Vector API. */
  static boolean fellBack() {
    return !VectorApi.isPresent();
  }

  /**
   * Adds rows to the histograms of four columns.
   *
   * @param words per row, four 8-bit bins starting at bit {@code shift}
   * @param starts the index in {@code histogram} of each column's first slot
   */
  void addNarrow(long[] words, int shift, long[] pairs, int rows, long[] histogram, int[] starts);

  /** The same for words of four 16-bit bins. */
  void addWide(long[] words, long[] pairs, int rows, long[] histogram, int[] starts);

  /** Adds the pair of one row to the slots {@code slots[from]} to {@code slots[to - 1]}. */
  void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram);

  /** Replaces values with their {@code PortableMath.exp}. */
  void exp(float[] values, int from, int to);

  /** Replaces values, which are all finite and normal, with their {@code PortableMath.log}. */
  void log(double[] values);
}
