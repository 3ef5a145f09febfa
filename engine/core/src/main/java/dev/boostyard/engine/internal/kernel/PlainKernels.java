package dev.boostyard.engine.internal.kernel;

import dev.boostyard.engine.internal.math.PortableMath;

/** The fallback, and the definition of what {@link VectorKernels} must compute. */
public final class PlainKernels implements Kernels {
  @Override
  public void gatherPairs(long[] pairs, Picks picks, long[] into) {
    for (int i = picks.from(), at = picks.at(); i < picks.to(); i++, at++) {
      into[2 * at] = pairs[2 * picks.order()[i]];
      into[2 * at + 1] = pairs[2 * picks.order()[i] + 1];
    }
  }

  @Override
  public void gatherNarrow(long[] words, int width, int offset, Picks picks, byte[] into) {
    for (int i = picks.from(), at = picks.at() * NARROW_PER_SLICE; i < picks.to(); i++) {
      int first = picks.order()[i] * width + offset;
      for (int bit = 0; bit < 2 * Long.SIZE; bit += Byte.SIZE) {
        into[at++] = (byte) (words[first + (bit >> 6)] >>> bit);
      }
    }
  }

  @Override
  public void gatherWide(long[] words, int width, int offset, Picks picks, char[] into) {
    for (int i = picks.from(), at = picks.at() * WIDE_PER_SLICE; i < picks.to(); i++) {
      int first = picks.order()[i] * width + offset;
      for (int bit = 0; bit < 2 * Long.SIZE; bit += Character.SIZE) {
        into[at++] = (char) (words[first + (bit >> 6)] >>> bit);
      }
    }
  }

  @Override
  public void addNarrow(byte[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < 4; column++) {
        int slot = column * NARROW_SLOTS + (slices[row * NARROW_PER_SLICE + place + column] & 0xff);
        histogram[2 * slot] += pairs[2 * row];
        histogram[2 * slot + 1] += pairs[2 * row + 1];
      }
    }
  }

  @Override
  public void addWide(char[] slices, int place, long[] pairs, int rows, long[] histogram) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < 4; column++) {
        int slot = slices[row * WIDE_PER_SLICE + place + column];
        histogram[2 * slot] += pairs[2 * row];
        histogram[2 * slot + 1] += pairs[2 * row + 1];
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
