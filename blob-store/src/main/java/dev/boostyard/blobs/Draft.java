package dev.boostyard.blobs;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A blob being written. It is a local file, so it can be checked first; closing discards it. */
public final class Draft implements Closeable {
  /** Left free, because the database may share the disk and cannot work on a full one. */
  private static final long RESERVE_BYTES = 64 << 20;

  private static final int BUFFER_BYTES = 1 << 18;

  private final Path file;
  private final MessageDigest digest = ContentHash.newDigest();
  private final FileChannel channel;
  private long size;
  private @Nullable String contentHash;

  Draft(Path file) throws IOException {
    this.file = file;
    channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  /** Appends all that is left in a stream. */
  public void append(InputStream bytes) throws IOException {
    if (contentHash != null) {
      throw new IllegalStateException("the draft's hash has been taken");
    }
    byte[] buffer = new byte[BUFFER_BYTES];
    OutputStream out = Channels.newOutputStream(channel);
    for (int count; (count = bytes.readNBytes(buffer, 0, buffer.length)) > 0; size += count) {
      requireRoom(count);
      digest.update(buffer, 0, count);
      out.write(buffer, 0, count);
    }
  }

  /** Fails as a full disk does, unless so many more bytes would leave the reserve free. */
  public void requireRoom(long bytes) throws IOException {
    if (!hasRoom(file, bytes)) {
      throw new IOException("No space left on device, but for a reserve");
    }
  }

  /** Whether the disk of a file or folder would take so many bytes of drafts. */
  public static boolean hasRoom(Path place, long bytes) {
    // Some network file systems tell no size at all.
    return place.toFile().getUsableSpace() - bytes >= RESERVE_BYTES
        || place.toFile().getTotalSpace() == 0;
  }

  public Path file() {
    return file;
  }

  public long size() {
    return size;
  }

  /** "sha256:" and the hash of the bytes. Nothing can be appended afterwards. */
  public String contentHash() {
    if (contentHash == null) {
      contentHash = ContentHash.of(digest);
    }
    return contentHash;
  }

  void sync() throws IOException {
    channel.force(true);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(file);
    }
  }
}
