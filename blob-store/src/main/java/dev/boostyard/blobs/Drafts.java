package dev.boostyard.blobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.stream.Stream;

/** The local folder in which blobs are written before they are stored. */
final class Drafts {
  /** A draft that nobody has written to for this long was left by a crash. */
  private static final Duration ABANDONED_AFTER = Duration.ofHours(6);

  private final Path folder;

  Drafts(Path root) throws IOException {
    folder = Files.createDirectories(root.resolve(".drafts"));
    deleteAbandoned();
  }

  Draft create() throws IOException {
    deleteAbandoned();
    return new Draft(folder.resolve(UUID.randomUUID().toString()));
  }

  private void deleteAbandoned() throws IOException {
    long cutoff = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        if (file.toFile().lastModified() < cutoff) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
