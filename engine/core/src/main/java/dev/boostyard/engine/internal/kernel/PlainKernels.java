package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;
import static dev.boostyard.engine.internal.binning.HistogramLayout.add;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PASS_COLUMNS;
import static dev.boostyard.engine.internal.math.PortableMath.ROUNDER;

import dev.boostyard.engine.internal.binning.Quads;

/** The fallback, and the definition of what {@link VectorKernels} must compute. */
public final class PlainKernels implements Kernels {
  private static final long ROUNDER_BITS = Double.doubleToRawLongBits(ROUNDER);

  @Override
  public void gather(
      long[] pairs, byte[] bins, int width, int offset, RowRange range, Gathered into) {
    for (int i = range.from(), at = range.at(); i < range.to(); i++, at++) {
      int row = range.order()[i];
      into.pairs()[STRIDE * at + GRADIENT] = pairs[STRIDE * row + GRADIENT];
      into.pairs()[STRIDE * at + HESSIAN] = pairs[STRIDE * row + HESSIAN];
      System.arraycopy(bins, row * width + offset, into.slices(), SLICE * at, SLICE);
    }
  }

  @Override
  public void gatherSlices(byte[] bins, int width, int offset, RowRange range, byte[] slices) {
    for (int i = range.from(), at = range.at(); i < range.to(); i++, at++) {
      System.arraycopy(bins, range.order()[i] * width + offset, slices, SLICE * at, SLICE);
    }
  }

  /** Written out, since the quick compiler of a small job's node unrolls no loops. */
  @Override
  public void addNarrow(
      byte[] slices, int offset, int columns, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      int first = row * SLICE + offset;
      long gradient = pairs[STRIDE * row + GRADIENT];
      long hessian = pairs[STRIDE * row + HESSIAN];
      add(histogram, slices[first] & 0xff, gradient, hessian);
      add(histogram, (slices[first + 1] & 0xff) + NARROW_SLOTS, gradient, hessian);
      add(histogram, (slices[first + 2] & 0xff) + 2 * NARROW_SLOTS, gradient, hessian);
      add(histogram, (slices[first + 3] & 0xff) + 3 * NARROW_SLOTS, gradient, hessian);
      if (columns > 4) {
        add(histogram, (slices[first + 4] & 0xff) + 4 * NARROW_SLOTS, gradient, hessian);
        add(histogram, (slices[first + 5] & 0xff) + 5 * NARROW_SLOTS, gradient, hessian);
        add(histogram, (slices[first + 6] & 0xff) + 6 * NARROW_SLOTS, gradient, hessian);
      }
    }
  }

  @Override
  public void addWide(byte[] slices, int offset, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < WIDE_PASS_COLUMNS; column++) {
        int slot = (char) WIDE.get(slices, row * SLICE + offset + Character.BYTES * column);
        histogram[STRIDE * slot + GRADIENT] += pairs[STRIDE * row + GRADIENT];
        histogram[STRIDE * slot + HESSIAN] += pairs[STRIDE * row + HESSIAN];
      }
    }
  }

  @Override
  public void addColumns(byte[][] columns, long[] pairs, int from, int to, long[] histogram) {
    byte[] first = columns[0];
    byte[] second = columns[1];
    byte[] third = columns[2];
    byte[] fourth = columns[3];
    for (int row = from; row < to; row++) {
      long gradient = pairs[STRIDE * row + GRADIENT];
      long hessian = pairs[STRIDE * row + HESSIAN];
      add(histogram, first[row] & 0xff, gradient, hessian);
      add(histogram, (second[row] & 0xff) + NARROW_SLOTS, gradient, hessian);
      add(histogram, (third[row] & 0xff) + 2 * NARROW_SLOTS, gradient, hessian);
      add(histogram, (fourth[row] & 0xff) + 3 * NARROW_SLOTS, gradient, hessian);
    }
  }

  @Override
  public void gatherQuads(long[] quads, RowRange range, long[] into) {
    for (int i = range.from(), at = range.at(); i < range.to(); i++, at++) {
      System.arraycopy(quads, Quads.offset(range.order()[i]), into, Quads.offset(at), Quads.STRIDE);
    }
  }

  @Override
  public void addQuads(
      byte[] slices, SliceColumns columns, long[] quads, int rows, long[] histogram) {
    for (int column = 0; column < (columns.secondSlot() < 0 ? 1 : 2); column++) {
      int offset = columns.offset() + column * columns.bytes();
      int firstSlot = column == 0 ? columns.firstSlot() : columns.secondSlot();
      for (int row = 0; row < rows; row++) {
        int bin = (char) WIDE.get(slices, row * SLICE + offset) & columns.mask();
        int from = Quads.offset(row);
        int to = Quads.offset(firstSlot + bin);
        for (int i = 0; i < Quads.STRIDE; i++) {
          histogram[to + i] += quads[from + i];
        }
      }
    }
  }

  @Override
  public void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram) {
    for (int entry = from; entry < to; entry++) {
      histogram[STRIDE * slots[entry] + GRADIENT] += pairs[STRIDE * row + GRADIENT];
      histogram[STRIDE * slots[entry] + HESSIAN] += pairs[STRIDE * row + HESSIAN];
    }
  }

  @Override
  public int partition(Threshold threshold, int[] order, int from, int to, int[] keys) {
    return finishPartition(threshold, order, from, to, keys, 0, 0);
  }

  /**
   * Goes on after {@code done} rows, of which {@code right} went right and wait in the place of
   * their keys. Each row is written to both sides, as a branch would often be mispredicted.
   */
  static int finishPartition(
      Threshold threshold, int[] order, int from, int to, int[] keys, int done, int right) {
    int lastLeft = threshold.lastLeft();
    int alsoLeft = threshold.alsoLeft();
    for (int i = from + done; i < to; i++) {
      int row = order[i];
      int key = keys[i - from];
      order[i - right] = row;
      keys[right] = row;
      right += ((lastLeft - key) & ((alsoLeft - key) | (key - alsoLeft))) >>> 31;
    }
    System.arraycopy(keys, 0, order, to - right, right);
    return to - right;
  }

  /** Every term is read before the loop, which the quick compiler would not see to. */
  @Override
  public int addBounds(
      LeftSides sides, int count, GainBound bound, double[] earlier, double[] bounds, double bar) {
    long[] gradients = sides.gradients();
    long[] hessians = sides.hessians();
    double toGradient = sides.toGradient();
    double toLeft = sides.toLeft(bound);
    double mean = bound.mean();
    double bothSides = bound.bothSides();
    double error = bound.error();
    double factor = bound.factor();
    double least = bound.leastProduct();
    int reaching = 0;
    for (int i = 0; i < count; i++) {
      double left = shortened(hessians[i]) + toLeft;
      double surplus = shortened(gradients[i]) + toGradient - left * mean;
      double product = (bothSides - left) * left;
      double sum =
          (surplus * surplus + error) / (product < least ? least : product) * factor + earlier[i];
      bounds[i] = sum;
      if (!(sum < bar)) {
        reaching++;
      }
    }
    return reaching;
  }

  /**
   * What is left of a sum, plus {@code ROUNDER}. A cast would wait for the last turn of the loop.
   */
  private static double shortened(long sum) {
    return Double.longBitsToDouble((sum >>> GainBound.DROPPED_BITS) ^ ROUNDER_BITS);
  }
}
