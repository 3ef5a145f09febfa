package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;

/** Immutable files by key. A key is a few words separated by slashes, such as "models/1a2b". */
public interface BlobStore {
  /** Starts a blob, which no reader sees until it is committed. */
  Draft newDraft() throws IOException;

  /** Stores a finished draft, whole or not at all. It is durable when this returns. */
  void commit(Draft draft, String key) throws IOException;

  /** Reads from an offset to the end. */
  InputStream read(String key, long offset) throws IOException;

  /** Deletes a blob, if it exists. */
  void delete(String key) throws IOException;
}
