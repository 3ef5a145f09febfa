package dev.boostyard.sdk;

import org.jspecify.annotations.Nullable;

/** No service was found, or the connection to it failed. A request may still have taken effect. */
public final class ServiceUnreachableException extends BoostyardException {
  private static final long serialVersionUID = 1;

  ServiceUnreachableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
