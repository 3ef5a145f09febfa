package dev.boostyard.tabular;

import java.util.Objects;

/** The rows, or bytes, from one position up to another. */
record Rows(long from, long to) {
  static final Rows ALL = new Rows(0, Long.MAX_VALUE);

  /** One rank's even share of {@code total}. */
  static Rows share(long total, int rank, int size) {
    Objects.checkIndex(rank, size);
    return new Rows(boundary(total, rank, size), boundary(total, rank + 1, size));
  }

  private static long boundary(long total, int rank, int size) {
    return total / size * rank + total % size * rank / size;
  }

  long size() {
    return to - from;
  }

  boolean contains(long position) {
    return position >= from && position < to;
  }

  /** What lies in the stretch of this length at {@code start}, counted from there. */
  Rows within(long start, long length) {
    return new Rows(Math.clamp(from - start, 0, length), Math.clamp(to - start, 0, length));
  }
}
