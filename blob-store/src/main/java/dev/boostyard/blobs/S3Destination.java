package dev.boostyard.blobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * S3 has no rename, so the staged objects are copied into place within the store, and {@code
 * _SUCCESS} comes last.
 */
final class S3Destination extends Destination {
  private static final String STAGING = "_boostyard-";

  /** Staged while the objects at the destination are this job's own. */
  private static final String PUBLISHING = "_publishing";

  /** What S3 copies in one call. */
  private static final long LARGEST_OBJECT = 5L << 30;

  private final S3 s3;
  private final S3Address folder;
  private final S3Address staging;

  S3Destination(S3 s3, S3Address folder, String job) {
    this.s3 = s3;
    this.folder = folder;
    this.staging = folder.resolve(STAGING + job);
  }

  @Override
  public String location() {
    return folder.toString();
  }

  @Override
  public void requireEmpty() throws IOException {
    s3.list(
        folder,
        object -> {
          if (!object.name().startsWith(STAGING)) {
            throw notEmpty();
          }
        });
  }

  @Override
  public void stage(String name, Path file) throws IOException {
    long size = Files.size(file);
    if (size > LARGEST_OBJECT) {
      throw SourceException.invalid(name + " has over 5 GiB; choose a lower rows_per_part");
    }
    s3.put(staging.resolve(name), file, size);
  }

  @Override
  public void publish(List<String> names) throws IOException {
    Set<String> staged = namesIn(staging);
    boolean hasBegun = staged.contains(PUBLISHING);
    boolean isInPlace =
        isWhole() && (hasBegun || !staged.containsAll(names)) && namesIn(folder).containsAll(names);
    if (!isInPlace) {
      for (String name : names) {
        if (!staged.contains(name)) {
          throw notStaged(name);
        }
      }
      if (!hasBegun) {
        requireEmpty();
        s3.putEmpty(staging.resolve(PUBLISHING));
      }
      for (String name : names) {
        s3.copy(staging.resolve(name), folder.resolve(name));
      }
      s3.putEmpty(folder.resolve(SUCCESS));
    }
    discard();
  }

  @Override
  public void discard() throws IOException {
    Set<String> staged = namesIn(staging);
    boolean hasBegun = staged.remove(PUBLISHING);
    boolean isHalfInPlace = hasBegun && !isWhole();
    for (String name : staged) {
      if (isHalfInPlace) {
        s3.delete(folder.resolve(name));
      }
      s3.delete(staging.resolve(name));
    }
    if (hasBegun) {
      s3.delete(staging.resolve(PUBLISHING));
    }
  }

  private boolean isWhole() throws IOException {
    return s3.head(folder.resolve(SUCCESS), SUCCESS) != null;
  }

  private Set<String> namesIn(S3Address place) throws IOException {
    Set<String> names = new HashSet<>();
    s3.list(place, object -> names.add(object.name()));
    return names;
  }
}
