package dev.boostyard.sdk;

/** A job had not ended when the wait for it did. The job goes on. */
public final class WaitTimeoutException extends BoostyardException {
  private static final long serialVersionUID = 1;

  WaitTimeoutException(String message) {
    super(message, null);
  }
}
