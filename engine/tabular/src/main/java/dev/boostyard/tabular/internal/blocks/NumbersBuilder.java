package dev.boostyard.tabular.internal.blocks;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.StoredColumn;
import dev.boostyard.tabular.internal.cells.Cells;
import java.util.Arrays;

/** Collects a column's numbers: if asked, in a byte each for as long as all are small. */
final class NumbersBuilder {
  private static final byte[] NO_BYTES = {};
  private static final float[] NO_FLOATS = {};

  private final int expectedRows;
  private boolean isSmall;
  private byte[] bytes = NO_BYTES;
  private float[] floats = NO_FLOATS;
  private int size;

  // If all numbers are counted here, nobody need look through them again.
  private int countedFlags;
  private int countedOnes;

  NumbersBuilder(int expectedRows, boolean triesBytes) {
    this.expectedRows = expectedRows;
    isSmall = triesBytes;
  }

  void add(double value) {
    float number = Cells.narrow(value);
    if (isSmall) {
      int small = StoredColumn.toSmall(number);
      if (small != StoredColumn.NOT_SMALL) {
        reserve(1);
        bytes[size++] = (byte) small;
        countedFlags += small >>> 1 == 0 ? 1 : 0;
        countedOnes += small & 1;
        return;
      }
      widen();
    }
    if (size == floats.length) {
      reserve(1);
    }
    floats[size++] = number;
  }

  void addAll(double[] values, int from, int to) {
    reserve(to - from);
    int next = isSmall ? addSmall(values, from, to) : from;
    if (isSmall && next < to) {
      widen();
      reserve(to - next);
    }
    narrow(values, next, to, floats, size);
    size += to - next;
  }

  /** Adds some that are 0 or 1. */
  void addFlags(byte[] flags, int from, int to, int ones) {
    reserve(to - from);
    if (isSmall) {
      System.arraycopy(flags, from, bytes, size, to - from);
    } else {
      for (int row = from; row < to; row++) {
        floats[size + row - from] = flags[row];
      }
    }
    size += to - from;
    countedFlags += to - from;
    countedOnes += ones;
  }

  /** Returns the first that is not small. */
  private int addSmall(double[] values, int from, int to) {
    int row = from;
    for (int at = size; row < to; row++, at++) {
      int small = StoredColumn.toSmall((float) values[row]);
      if (small == StoredColumn.NOT_SMALL) {
        break;
      }
      bytes[at] = (byte) small;
    }
    size += row - from;
    return row;
  }

  private static void narrow(double[] values, int from, int to, float[] into, int at) {
    for (int i = 0; i < to - from; i++) {
      into[at + i] = Cells.narrow(values[from + i]);
    }
  }

  private void reserve(int more) {
    int capacity = isSmall ? bytes.length : floats.length;
    if (size + more > capacity) {
      int larger = size + more <= expectedRows ? expectedRows : 2 * size + more;
      if (isSmall) {
        bytes = Arrays.copyOf(bytes, larger);
      } else {
        floats = Arrays.copyOf(floats, larger);
      }
    }
  }

  private void widen() {
    floats = new float[bytes.length];
    for (int row = 0; row < size; row++) {
      floats[row] = StoredColumn.fromSmall(bytes[row] & 0xff);
    }
    bytes = NO_BYTES;
    isSmall = false;
  }

  StoredColumn build() {
    if (!isSmall) {
      return StoredColumn.of(
          new Column.Numbers(size == floats.length ? floats : Arrays.copyOf(floats, size)));
    }
    byte[] all = size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    return countedFlags == size
        ? StoredColumn.ofFlags(all, countedOnes)
        : StoredColumn.ofSmall(all);
  }
}
