package dev.boostyard.blobs;

import dev.boostyard.blobs.Manifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Objects in S3, pinned by size and ETag. */
final class S3Source extends Source {
  private final S3 s3;
  private final S3Address root;

  S3Source(S3 s3, S3Address root) {
    this.s3 = s3;
    this.root = root;
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  @Nullable Entry asFile() throws IOException {
    String key = root.key();
    try {
      Entry object = key.isEmpty() ? null : s3.head(root, key.substring(key.lastIndexOf('/') + 1));
      // Some stores and writers keep an empty object for each folder.
      return object == null || object.size() == 0 ? null : object;
    } catch (SourceException refusal) {
      // A policy that grants "risk/*" denies the key "risk" itself.
      if (s3.hasObjectsBelow(root)) {
        return null;
      }
      throw refusal;
    }
  }

  @Override
  void list(Predicate<String> isSkipped, Consumer<Entry> found) throws IOException {
    s3.list(
        root,
        object -> {
          if (!isSkipped.test(object.name())) {
            found.accept(object);
          }
        });
  }

  @Override
  public void check(boolean isFolder, Entry file) throws IOException {
    S3Address object = addressOf(isFolder, file);
    Entry now = s3.head(object, file.name());
    if (!file.equals(now)) {
      throw now == null ? SourceException.absent(object) : SourceException.changed(object);
    }
  }

  @Override
  public InputStream open(boolean isFolder, Entry file, long offset, long length)
      throws IOException {
    return s3.open(addressOf(isFolder, file), file.version(), offset, length);
  }

  private S3Address addressOf(boolean isFolder, Entry file) {
    return isFolder ? root.resolve(file.name()) : root;
  }
}
