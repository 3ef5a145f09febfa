package dev.boostyard.service.datasets;

import dev.boostyard.blobs.ContentHash;
import dev.boostyard.tabular.ByteSource;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;

/** Hashes a file as others read it, so that a scan from start to end saves a second download. */
final class HashingSource implements ByteSource {
  private final ByteSource file;
  private final MessageDigest digest = ContentHash.newDigest();
  private long hashed;

  HashingSource(ByteSource file) {
    this.file = file;
  }

  /** Reads whatever follows the first gap in what has been read. */
  String finish() throws IOException {
    long from = hashedSoFar();
    if (from < size()) {
      try (InputStream rest = open(from, size() - from)) {
        rest.transferTo(OutputStream.nullOutputStream());
      }
    }
    return ContentHash.of(digest);
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public InputStream open(long offset, long length) throws IOException {
    return new FilterInputStream(file.open(offset, length)) {
      private long position = offset;

      @Override
      public int read() throws IOException {
        byte[] one = readNBytes(1);
        return one.length == 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] buffer, int start, int most) throws IOException {
        int count = in.read(buffer, start, most);
        if (count > 0) {
          saw(position, buffer, start, count);
          position += count;
        }
        return count;
      }

      @Override
      public long skip(long bytes) throws IOException {
        long skipped = in.skip(bytes);
        position += skipped;
        return skipped;
      }
    };
  }

  private synchronized long hashedSoFar() {
    return hashed;
  }

  private synchronized void saw(long position, byte[] buffer, int start, int count) {
    long known = hashed - position;
    if (known >= 0 && known < count) {
      digest.update(buffer, start + (int) known, count - (int) known);
      hashed = position + count;
    }
  }
}
