package dev.boostyard.engine.internal.kernel;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in SIMD. No vector is passed to a method of ours, however small: the Vector API uses
 * up the JIT's inlining budget, and a vector that crosses a real call is allocated on the heap.
 */
final class VectorKernels implements Kernels {
  /** A gradient and its hessian, added in one instruction. */
  private static final VectorSpecies<Long> PAIR = LongVector.SPECIES_128;

  private final Outlined narrowLoop = new Outlined(VectorKernels::sumNarrow);
  private final Outlined wideLoop = new Outlined(VectorKernels::sumWide);

  // Loops as small as these two keep many cache misses in flight at once.

  @Override
  public void gatherPairs(long[] pairs, Picks picks, long[] into) {
    int[] order = picks.order();
    int shift = picks.at() - picks.from();
    for (int i = picks.from(), end = picks.to(); i < end; i++) {
      LongVector.fromArray(PAIR, pairs, 2 * order[i]).intoArray(into, 2 * (i + shift));
    }
  }

  @Override
  public void gatherSlices(byte[] bins, int width, int offset, Picks picks, byte[] into) {
    int[] order = picks.order();
    int shift = picks.at() - picks.from();
    for (int i = picks.from(), end = picks.to(); i < end; i++) {
      ByteVector.fromArray(ByteVector.SPECIES_128, bins, order[i] * width + offset)
          .intoArray(into, SLICE * (i + shift));
    }
  }

  // With one load per bin and constant strides, an update is four instructions. Shifting bins out
  // of a word, or adding a variable start, took half as long again.

  @Override
  public void addNarrow(byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    narrowLoop.call(slices, place, pairs, rows, histogram);
  }

  @Override
  public void addWide(byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    wideLoop.call(slices, place, pairs, rows, histogram);
  }

  private static void sumNarrow(
      byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      int first = place + SLICE * row;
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

  private static void sumWide(byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      int first = place + SLICE * row;
      LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
      int a = 2 * (char) WIDE.get(slices, first);
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = 2 * (char) WIDE.get(slices, first + 2);
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = 2 * (char) WIDE.get(slices, first + 4);
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = 2 * (char) WIDE.get(slices, first + 6);
      LongVector.fromArray(PAIR, histogram, d).add(pair).intoArray(histogram, d);
    }
  }

  @Override
  public void addColumns(byte[][] columns, long[] pairs, int from, int to, long[] histogram) {
    byte[] first = columns[0];
    byte[] second = columns[1];
    byte[] third = columns[2];
    byte[] fourth = columns[3];
    for (int row = from; row < to; row++) {
      LongVector pair = LongVector.fromArray(PAIR, pairs, 2 * row);
      int a = 2 * (first[row] & 0xff);
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = 2 * (second[row] & 0xff) + 2 * NARROW_SLOTS;
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = 2 * (third[row] & 0xff) + 4 * NARROW_SLOTS;
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = 2 * (fourth[row] & 0xff) + 6 * NARROW_SLOTS;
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
}
