package dev.boostyard.engine.internal.kernel;

import dev.boostyard.engine.internal.math.PortableMath;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in SIMD. No vector is passed to a method of ours, however small: the Vector API uses
 * up the JIT's inlining budget, and a vector that crosses a real call is allocated on the heap.
 */
final class VectorKernels implements Kernels {
  /** A gradient and its hessian, added in one instruction. */
  private static final VectorSpecies<Long> PAIR = LongVector.SPECIES_128;

  private static final int FEWEST_VALUES = 8;

  private final ThreadLocal<VectorMath> math = ThreadLocal.withInitial(VectorMath::new);
  private final Outlined<byte[]> narrowLoop = new Outlined<>(VectorKernels::sumNarrow);
  private final Outlined<char[]> wideLoop = new Outlined<>(VectorKernels::sumWide);

  // Loops as small as these three keep many cache misses in flight at once.

  @Override
  public void gatherPairs(long[] pairs, Picks picks, long[] into) {
    int[] order = picks.order();
    int shift = picks.at() - picks.from();
    for (int i = picks.from(), end = picks.to(); i < end; i++) {
      LongVector.fromArray(PAIR, pairs, 2 * order[i]).intoArray(into, 2 * (i + shift));
    }
  }

  @Override
  public void gatherNarrow(long[] words, int width, int offset, Picks picks, byte[] into) {
    int[] order = picks.order();
    int shift = picks.at() - picks.from();
    for (int i = picks.from(), end = picks.to(); i < end; i++) {
      LongVector.fromArray(PAIR, words, order[i] * width + offset)
          .reinterpretAsBytes()
          .intoArray(into, NARROW_PER_SLICE * (i + shift));
    }
  }

  @Override
  public void gatherWide(long[] words, int width, int offset, Picks picks, char[] into) {
    int[] order = picks.order();
    int shift = picks.at() - picks.from();
    for (int i = picks.from(), end = picks.to(); i < end; i++) {
      LongVector.fromArray(PAIR, words, order[i] * width + offset)
          .reinterpretAsShorts()
          .intoCharArray(into, WIDE_PER_SLICE * (i + shift));
    }
  }

  // With one load per bin and constant strides, an update is four instructions. Shifting bins out
  // of a word, or adding a variable start, took half as long again.

  @Override
  public void addNarrow(byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    narrowLoop.call(slices, place, pairs, rows, histogram);
  }

  @Override
  public void addWide(char[] slices, int place, long[] pairs, int rows, long[] histogram) {
    wideLoop.call(slices, place, pairs, rows, histogram);
  }

  private static void sumNarrow(
      byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      int first = place + NARROW_PER_SLICE * row;
      LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
      int a = 2 * (slices[first] & 0xff);
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = 2 * (slices[first + 1] & 0xff) + 2 * NARROW_SLOTS;
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = 2 * (slices[first + 2] & 0xff) + 4 * NARROW_SLOTS;
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = 2 * (slices[first + 3] & 0xff) + 6 * NARROW_SLOTS;
      LongVector.fromArray(PAIR, histogram, d).add(pair).intoArray(histogram, d);
    }
  }

  private static void sumWide(char[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      int first = place + WIDE_PER_SLICE * row;
      LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
      int a = 2 * slices[first];
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = 2 * slices[first + 1];
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = 2 * slices[first + 2];
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = 2 * slices[first + 3];
      LongVector.fromArray(PAIR, histogram, d).add(pair).intoArray(histogram, d);
    }
  }

  @Override
  public void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram) {
    LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
    for (int entry = from; entry < to; entry++) {
      int index = 2 * slots[entry];
      LongVector.fromArray(PAIR, histogram, index).add(pair).intoArray(histogram, index);
    }
  }

  @Override
  public void exp(float[] values, int from, int to) {
    // One row's prediction, on a thread of its own, would pay more for the buffers than for this.
    if (to - from < FEWEST_VALUES) {
      for (int i = from; i < to; i++) {
        values[i] = PortableMath.exp(values[i]);
      }
    } else {
      math.get().exp(values, from, to);
    }
  }

  @Override
  public void log(double[] values) {
    math.get().log(values);
  }
}
