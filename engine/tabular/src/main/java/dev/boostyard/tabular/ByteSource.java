package dev.boostyard.tabular;

import dev.boostyard.tabular.internal.io.LocalFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A file that can be read by byte range, wherever it is kept. It must not change meanwhile. */
public interface ByteSource {
  /** Does what {@link ByteSource#open} does. */
  interface Opener {
    InputStream open(long offset, long length) throws IOException;
  }

  /** A local file, under its own name. */
  static ByteSource of(Path file) {
    return of(String.valueOf(file.getFileName()), file);
  }

  /** A local file, under the name that its user knows. */
  static ByteSource of(String name, Path file) {
    return LocalFile.of(name, file);
  }

  /** A file that is a range of a local one. */
  static ByteSource of(String name, Path file, long start, long size) {
    return new LocalFile(name, file, start, size);
  }

  /** A file that is kept elsewhere. */
  static ByteSource of(String name, long size, Opener opener) {
    return new ByteSource() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public long size() {
        return size;
      }

      @Override
      public InputStream open(long offset, long length) throws IOException {
        return opener.open(offset, length);
      }
    };
  }

  /** A file in memory. */
  static ByteSource of(String name, byte[] content) {
    return of(
        name,
        content.length,
        (offset, length) -> new ByteArrayInputStream(content, (int) offset, (int) length));
  }

  /** What errors call the file. For one of many parts, its path below their folder. */
  String name();

  /** The length in bytes. */
  long size();

  /**
   * Streams a range that lies within the file and is not empty. Several threads call this at once,
   * and may close the stream before its end.
   */
  InputStream open(long offset, long length) throws IOException;
}
