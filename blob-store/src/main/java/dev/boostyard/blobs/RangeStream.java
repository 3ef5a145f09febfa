package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** So many bytes of another stream. If that ends early, this one fails instead of ending. */
final class RangeStream extends InputStream {
  /** What to do before the other stream is closed. */
  interface Ending {
    void end(long unread) throws IOException;
  }

  private final InputStream source;
  private final Ending ending;
  private long unread;

  RangeStream(InputStream source, long length, Ending ending) {
    this.source = source;
    this.unread = length;
    this.ending = ending;
  }

  static InputStream of(FileChannel file, long offset, long length) throws IOException {
    return new RangeStream(Channels.newInputStream(file.position(offset)), length, _ -> {});
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (length == 0 || unread == 0) {
      return length == 0 ? 0 : -1;
    }
    int count = source.read(buffer, offset, (int) Math.min(length, unread));
    if (count < 0) {
      throw new IOException("a stored file ends " + unread + " bytes early");
    }
    unread -= count;
    return count;
  }

  @Override
  public void close() throws IOException {
    try (source) {
      ending.end(unread);
    }
  }
}
