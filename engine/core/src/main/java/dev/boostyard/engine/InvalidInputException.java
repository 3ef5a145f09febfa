package dev.boostyard.engine;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The user's parameters, data or model cannot be used. Trying again will not help. */
public class InvalidInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What has to be corrected. */
  public enum Kind {
    PARAMETER,
    COLUMN,
    DATA,
    MODEL;

    public InvalidInputException error(String message) {
      return new InvalidInputException(this, message, null);
    }

    public InvalidInputException error(String message, Throwable cause) {
      return new InvalidInputException(this, message, cause);
    }
  }

  private final Kind kind;

  public InvalidInputException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** The stable error code, such as {@code invalid_parameter}. */
  public String code() {
    return "invalid_" + kind.name().toLowerCase(Locale.ROOT);
  }
}
