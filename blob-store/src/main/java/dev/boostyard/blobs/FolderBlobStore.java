package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Blobs as files under one folder, which several processes may share. */
public final class FolderBlobStore implements BlobStore {
  private static final Pattern KEY = Pattern.compile("[\\w-]+(/[\\w-]+)*");

  /** A draft that nobody has written to for this long was left by a crash. */
  private static final Duration ABANDONED_AFTER = Duration.ofHours(6);

  private final Path root;
  private final Path drafts;

  public FolderBlobStore(Path root) throws IOException {
    this.root = root;
    drafts = Files.createDirectories(root.resolve(".drafts"));
    deleteAbandonedDrafts();
  }

  @Override
  public Draft newDraft() throws IOException {
    return new Draft(drafts.resolve(UUID.randomUUID().toString()));
  }

  @Override
  public void commit(Draft draft, String key) throws IOException {
    Path target = fileOf(key);
    draft.finish();
    Files.createDirectories(target.getParent());
    Files.move(draft.file(), target, StandardCopyOption.ATOMIC_MOVE);
    // The new name is durable only once its folder is.
    try (FileChannel folder = FileChannel.open(target.getParent())) {
      folder.force(true);
    }
  }

  @Override
  public InputStream read(String key, long offset) throws IOException {
    return Channels.newInputStream(FileChannel.open(fileOf(key)).position(offset));
  }

  @Override
  public void delete(String key) throws IOException {
    Files.deleteIfExists(fileOf(key));
  }

  private Path fileOf(String key) {
    if (!KEY.matcher(key).matches()) {
      throw new IllegalArgumentException("'" + key + "' is not a blob key");
    }
    return root.resolve(key);
  }

  private void deleteAbandonedDrafts() throws IOException {
    long cutoff = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
    try (Stream<Path> files = Files.list(drafts)) {
      for (Path file : files.toList()) {
        if (file.toFile().lastModified() < cutoff) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
