package dev.boostyard.tabular.internal.io;

import java.io.IOException;
import java.io.InputStream;

/** The first bytes of another stream. */
public final class BoundedStream extends BulkStream {
  private final InputStream source;
  private long left;

  public BoundedStream(InputStream source, long length) {
    this.source = source;
    this.left = length;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (left == 0) {
      return -1;
    }
    int count = source.read(buffer, offset, (int) Math.min(length, left));
    left -= Math.max(count, 0);
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
