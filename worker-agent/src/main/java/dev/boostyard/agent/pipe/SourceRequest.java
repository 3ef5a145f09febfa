package dev.boostyard.agent.pipe;

import dev.boostyard.blobs.Manifest;

/**
 * A node's request about referenced data, answered with a {@link SourceReply}. The agent does the
 * reading, so that its credentials stay out of the node's process.
 */
public sealed interface SourceRequest extends NodeMessage {
  /** The dataset's id. */
  String dataset();

  /** Are these files as they were pinned? */
  record Check(String dataset, Manifest files) implements SourceRequest {}

  /** A range of one file. */
  record Read(String dataset, boolean isFolder, Manifest.Entry file, long offset, long length)
      implements SourceRequest {}
}
