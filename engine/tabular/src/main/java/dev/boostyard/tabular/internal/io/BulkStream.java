package dev.boostyard.tabular.internal.io;

import java.io.IOException;
import java.io.InputStream;

/** A stream that only has to say how an array is filled. */
public abstract class BulkStream extends InputStream {
  @Override
  public abstract int read(byte[] buffer, int offset, int length) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }
}
