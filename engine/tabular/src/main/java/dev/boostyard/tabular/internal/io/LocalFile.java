package dev.boostyard.tabular.internal.io;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.tabular.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file on this machine, or a range of one. */
public record LocalFile(String name, Path path, long start, long size) implements ByteSource {
  public static LocalFile of(String name, Path path) {
    if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
      throw DATA.error(
          path
              + (Files.exists(path)
                  ? " is not a regular file that this user can read"
                  : " does not exist"));
    }
    try {
      return new LocalFile(name, path, 0, Files.size(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public InputStream open(long offset, long length) throws IOException {
    var channel = Files.newByteChannel(path).position(start + offset);
    return new BoundedStream(Channels.newInputStream(channel), length);
  }
}
