package dev.boostyard.blobs;

/** A path or an S3 address cannot be used as data. Trying again will not help. */
public final class SourceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean forbidden;

  private SourceException(boolean forbidden, String message) {
    super(message);
    this.forbidden = forbidden;
  }

  static SourceException invalid(String message) {
    return new SourceException(false, message);
  }

  static SourceException forbidden(String message) {
    return new SourceException(true, message);
  }

  static SourceException changed(Object file) {
    return invalid(file + " has changed since it was registered; register the data again");
  }

  static SourceException absent(Object file) {
    return invalid(file + " does not exist");
  }

  /** Whether it lies outside what the operator allows. */
  public boolean isForbidden() {
    return forbidden;
  }
}
