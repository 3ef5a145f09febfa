package dev.boostyard.blobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Hashes of content, written as "sha256:" and hexadecimal digits. */
public final class ContentHash {
  private ContentHash() {}

  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }

  public static String of(MessageDigest digest) {
    return "sha256:" + HexFormat.of().formatHex(digest.digest());
  }

  public static String of(Path file) throws IOException {
    MessageDigest digest = newDigest();
    Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return of(digest);
  }

  /** Of a dataset, from those of its files. It does not depend on how they were sent. */
  public static String of(Manifest manifest, List<String> fileHashes) {
    // The name of a lone part says nothing, unless its folders give columns.
    if (fileHashes.size() == 1
        && !(manifest.isFolder() && manifest.files().getFirst().name().contains("="))) {
      return fileHashes.getFirst();
    }
    MessageDigest digest = newDigest();
    IntStream.range(0, fileHashes.size())
        .mapToObj(i -> manifest.files().get(i).name() + "\0" + fileHashes.get(i) + "\n")
        .sorted()
        .forEachOrdered(line -> digest.update(line.getBytes(UTF_8)));
    return of(digest);
  }
}
