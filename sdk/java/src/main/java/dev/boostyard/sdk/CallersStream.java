package dev.boostyard.sdk;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A stream to upload. It stays the caller's to close, and its failure is not the service's. */
final class CallersStream extends FilterInputStream {
  private volatile @Nullable UncheckedIOException failure;

  CallersStream(InputStream data) {
    super(data);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      return in.read(buffer, offset, length);
    } catch (IOException e) {
      // Unchecked, since some releases of the JDK's client take an IOException for the end.
      var unchecked = new UncheckedIOException(e);
      failure = unchecked;
      throw unchecked;
    }
  }

  @Override
  public void close() {}

  void rethrowFailure() {
    UncheckedIOException known = failure;
    if (known != null) {
      throw known;
    }
  }
}
