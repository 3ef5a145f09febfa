package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Blobs as files under one folder, which several processes may share. */
public final class FolderBlobStore extends BlobStore {
  private final Path root;

  public FolderBlobStore(Path root) throws IOException {
    super(new Drafts(root));
    this.root = root;
  }

  @Override
  public void commit(Draft draft, String key) throws IOException {
    Path target = fileOf(key);
    draft.sync();
    Files.createDirectories(target.getParent());
    Files.move(draft.file(), target, StandardCopyOption.ATOMIC_MOVE);
    // The new name is durable only once its folder is.
    try (FileChannel folder = FileChannel.open(target.getParent())) {
      folder.force(true);
    }
  }

  @Override
  public InputStream read(String key, long offset, long length) throws IOException {
    return RangeStream.of(FileChannel.open(fileOf(key)), offset, length);
  }

  @Override
  public void delete(String key) throws IOException {
    Files.deleteIfExists(fileOf(key));
  }

  private Path fileOf(String key) {
    return root.resolve(checked(key));
  }
}
