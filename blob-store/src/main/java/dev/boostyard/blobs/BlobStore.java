package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;

/** Immutable files by key. A key is a few words separated by slashes, such as "models/1a2b". */
public abstract sealed class BlobStore permits FolderBlobStore, S3BlobStore {
  private final Drafts drafts;

  BlobStore(Drafts drafts) {
    this.drafts = drafts;
  }

  /** Starts a blob, which no reader sees until it is committed. */
  public Draft newDraft() throws IOException {
    return drafts.create();
  }

  /** Stores a finished draft, whole or not at all. It is durable when this returns. */
  public abstract void commit(Draft draft, String key) throws IOException;

  /** Streams a range that lies within the blob. */
  public abstract InputStream read(String key, long offset, long length) throws IOException;

  /** Deletes a blob, if it exists. */
  public abstract void delete(String key) throws IOException;

  static String checked(String key) {
    if (!key.matches("[\\w-]+(/[\\w-]+)*")) {
      throw new IllegalArgumentException("'" + key + "' is not a blob key");
    }
    return key;
  }
}
