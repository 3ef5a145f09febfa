package dev.boostyard.engine;

import org.jspecify.annotations.Nullable;

/** A peer was lost, late or out of step. The real cause usually lies with that peer. */
public class CollectiveException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CollectiveException(String message) {
    super(message);
  }

  public CollectiveException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
