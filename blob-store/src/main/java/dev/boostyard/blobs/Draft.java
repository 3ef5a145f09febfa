package dev.boostyard.blobs;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A blob being written. It is a local file, so it can be checked first; closing discards it. */
public final class Draft implements Closeable {
  private final Path file;
  private final MessageDigest digest = sha256();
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
    size += new DigestInputStream(bytes, digest).transferTo(Channels.newOutputStream(channel));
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
      contentHash = "sha256:" + HexFormat.of().formatHex(digest.digest());
    }
    return contentHash;
  }

  void finish() throws IOException {
    channel.force(true);
    channel.close();
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(file);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }
}
