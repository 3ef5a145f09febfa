package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;

/** A range from a server, asked for again where it broke off: stores drop slow readers. */
final class ResumingStream extends InputStream {
  private static final int TRIES_WITHOUT_PROGRESS = 3;

  /** Opens the rest of the range. */
  interface Opener {
    InputStream from(long position) throws IOException;
  }

  private final long end;
  private final Opener opener;
  private long position;
  private InputStream current;

  ResumingStream(long position, long end, Opener opener) throws IOException {
    this.position = position;
    this.end = end;
    this.opener = opener;
    current = position < end ? opener.from(position) : InputStream.nullInputStream();
  }

  @Override
  public int read() throws IOException {
    byte[] one = readNBytes(1);
    return one.length == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        int count = current.read(buffer, offset, length);
        position += Math.max(count, 0);
        return count;
      } catch (IOException e) {
        if (tries == TRIES_WITHOUT_PROGRESS
            || position == end
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        discard();
        current = opener.from(position);
      }
    }
  }

  private void discard() {
    try {
      current.close();
    } catch (IOException _) {
      // It is broken already.
    }
  }

  @Override
  public void close() throws IOException {
    current.close();
  }
}
