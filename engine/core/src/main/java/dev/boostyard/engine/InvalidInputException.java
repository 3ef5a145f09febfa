package dev.boostyard.engine;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

    /** An error in one parameter, role or option. */
    public InvalidInputException errorIn(String field, String message) {
      return errorIn(field, message, List.of());
    }

    /** The same, with values of the field that would settle it. */
    public InvalidInputException errorIn(String field, String message, List<String> choices) {
      return new InvalidInputException(this, message, null, field, choices);
    }
  }

  private final Kind kind;
  private final @Nullable String field;
  private final String[] choices;

  public InvalidInputException(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, message, cause, null, List.of());
  }

  private InvalidInputException(
      Kind kind,
      String message,
      @Nullable Throwable cause,
      @Nullable String field,
      List<String> choices) {
    super(message, cause);
    this.kind = kind;
    this.field = field;
    this.choices = choices.toArray(String[]::new);
  }

  /** The name of the parameter, role or option at fault, if it is a single one. */
  public Optional<String> field() {
    return Optional.ofNullable(field);
  }

  /** Values of {@link #field} of which one would settle the error; often none are known. */
  public List<String> choices() {
    return List.of(choices);
  }

  public Kind kind() {
    return kind;
  }

  /** The stable error code, such as {@code invalid_parameter}. */
  public String code() {
    return "invalid_" + kind.name().toLowerCase(Locale.ROOT);
  }
}
