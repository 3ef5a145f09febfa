package dev.boostyard.tabular.internal.io;

import java.util.Objects;

/** The rows, or bytes, from one position up to another. */
public record RowRange(long from, long to) {
  public static final RowRange ALL = new RowRange(0, Long.MAX_VALUE);

  /** One rank's even share of {@code total}. */
  public static RowRange share(long total, int rank, int size) {
    Objects.checkIndex(rank, size);
    return new RowRange(boundary(total, rank, size), boundary(total, rank + 1, size));
  }

  private static long boundary(long total, int rank, int size) {
    return total / size * rank + total % size * rank / size;
  }

  public long size() {
    return to - from;
  }

  public boolean contains(long position) {
    return position >= from && position < to;
  }

  /** What lies in the range of this length at {@code start}, counted from there. */
  public RowRange within(long start, long length) {
    return new RowRange(Math.clamp(from - start, 0, length), Math.clamp(to - start, 0, length));
  }
}
