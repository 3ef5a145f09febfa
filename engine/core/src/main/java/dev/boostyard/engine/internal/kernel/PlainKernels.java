package dev.boostyard.engine.internal.kernel;

/** The fallback, and the definition of what {@link VectorKernels} must compute. */
public final class PlainKernels implements Kernels {
  @Override
  public void gather(long[] pairs, byte[] bins, int width, int offset, Picks picks, Gathered into) {
    for (int i = picks.from(), at = picks.at(); i < picks.to(); i++, at++) {
      int row = picks.order()[i];
      into.pairs()[2 * at] = pairs[2 * row];
      into.pairs()[2 * at + 1] = pairs[2 * row + 1];
      System.arraycopy(bins, row * width + offset, into.slices(), SLICE * at, SLICE);
    }
  }

  /** Written out, since the quick compiler of a small job's node unrolls no loops. */
  @Override
  public void gatherSlices(byte[] bins, int width, int offset, Picks picks, byte[] slices) {
    for (int i = picks.from(), at = picks.at(); i < picks.to(); i++, at++) {
      System.arraycopy(bins, picks.order()[i] * width + offset, slices, SLICE * at, SLICE);
    }
  }

  @Override
  public void addNarrow(
      byte[] slices, int place, int columns, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      int first = row * SLICE + place;
      long gradient = pairs[2 * row];
      long hessian = pairs[2 * row + 1];
      add(gradient, hessian, slices[first] & 0xff, histogram);
      add(gradient, hessian, (slices[first + 1] & 0xff) + NARROW_SLOTS, histogram);
      add(gradient, hessian, (slices[first + 2] & 0xff) + 2 * NARROW_SLOTS, histogram);
      add(gradient, hessian, (slices[first + 3] & 0xff) + 3 * NARROW_SLOTS, histogram);
      if (columns > 4) {
        add(gradient, hessian, (slices[first + 4] & 0xff) + 4 * NARROW_SLOTS, histogram);
        add(gradient, hessian, (slices[first + 5] & 0xff) + 5 * NARROW_SLOTS, histogram);
        add(gradient, hessian, (slices[first + 6] & 0xff) + 6 * NARROW_SLOTS, histogram);
      }
    }
  }

  @Override
  public void addWide(byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < WIDE_PLACES; column++) {
        int slot = (char) WIDE.get(slices, row * SLICE + place + 2 * column);
        histogram[2 * slot] += pairs[2 * row];
        histogram[2 * slot + 1] += pairs[2 * row + 1];
      }
    }
  }

  @Override
  public void addColumns(byte[][] columns, long[] pairs, int from, int to, long[] histogram) {
    for (int place = 0; place < COLUMN_PLACES; place++) {
      byte[] bins = columns[place];
      for (int row = from; row < to; row++) {
        add(
            pairs[2 * row],
            pairs[2 * row + 1],
            place * NARROW_SLOTS + (bins[row] & 0xff),
            histogram);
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
  public int divide(
      byte[] bins, Threshold threshold, int[] order, int from, int to, int[] rightRows) {
    return divideRest(bins, threshold, order, from, to, rightRows, 0);
  }

  /** Goes on after {@code right} rows went right. A branch would often be mispredicted. */
  static int divideRest(
      byte[] bins, Threshold threshold, int[] order, int from, int to, int[] rightRows, int right) {
    int lastLeft = threshold.lastLeft();
    int alsoLeft = threshold.alsoLeft();
    for (int i = from; i < to; i++) {
      int row = order[i];
      order[i - right] = row;
      rightRows[right] = row;
      int bin = bins[row] & 0xff;
      right += ((lastLeft - bin) & ((alsoLeft - bin) | (bin - alsoLeft))) >>> 31;
    }
    return right;
  }

  private static void add(long gradient, long hessian, int slot, long[] histogram) {
    histogram[2 * slot] += gradient;
    histogram[2 * slot + 1] += hessian;
  }
}
