package dev.boostyard.sdk;

import org.jspecify.annotations.Nullable;

/** The root of the client's errors. */
public class BoostyardException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BoostyardException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
