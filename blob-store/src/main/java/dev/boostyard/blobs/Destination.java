package dev.boostyard.blobs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A folder of a user's in which a job's files appear together. Until then they are staged under a
 * name that readers skip. Every step may be repeated, from any machine. What is not allowed, or
 * will never work, gives a {@link SourceException}.
 */
public abstract sealed class Destination permits PathDestination, S3Destination {
  /** The empty file by which Spark and others tell that a folder is whole. */
  static final String SUCCESS = "_SUCCESS";

  /** The normal form of its path or URI. */
  public abstract String location();

  /** Fails if it has files, which are never replaced. */
  public abstract void requireEmpty() throws IOException;

  /** Copies a file, whole or not at all. It is durable when this returns. */
  public abstract void stage(String name, Path file) throws IOException;

  /** Moves the staged files, which must include these, into place. */
  public abstract void publish(List<String> names) throws IOException;

  /** Deletes all that is staged, and whatever an unfinished {@link #publish} has left. */
  public abstract void discard() throws IOException;

  final SourceException notEmpty() {
    return SourceException.invalid(location() + " is not empty; name a new folder");
  }

  final SourceException notStaged(String name) {
    return SourceException.invalid(
        "%s was staged for %s, but is not there; all agents must reach the same folder"
            .formatted(name, location()));
  }
}
