package dev.boostyard.sdk;

import dev.boostyard.api.Problem;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The service answered with an error. The subclasses are the kinds that callers tell apart. */
public class ApiException extends BoostyardException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;
  private final @Nullable String field;
  private Duration retryAfter = Duration.ZERO;

  private ApiException(Problem problem) {
    super(problem.detail(), null);
    this.status = problem.status();
    this.code = problem.code();
    this.field = problem.field();
  }

  static ApiException of(Problem problem, Duration retryAfter) {
    ApiException refusal = of(problem);
    refusal.retryAfter = retryAfter;
    return refusal;
  }

  static ApiException of(Problem problem) {
    return switch (problem.status()) {
      case 400, 413, 415, 422 -> new InvalidRequest(problem);
      case 401, 403 -> new AccessDenied(problem);
      case 404 -> new NotFound(problem);
      case 409 -> new Conflict(problem);
      default -> new ApiException(problem);
    };
  }

  /** The HTTP status. */
  public int status() {
    return status;
  }

  /** The stable error code, such as {@code invalid_parameter}. */
  public String code() {
    return code;
  }

  /** The field, parameter or read option at fault, if the service has named one. */
  public Optional<String> field() {
    return Optional.ofNullable(field);
  }

  /** How long the service asked the client to wait before it tries again; zero if it did not. */
  public Duration retryAfter() {
    return retryAfter;
  }

  /** The request or its data has to be corrected. */
  public static final class InvalidRequest extends ApiException {
    private static final long serialVersionUID = 1;

    private InvalidRequest(Problem problem) {
      super(problem);
    }
  }

  /** The token is missing or wrong, or does not allow this. */
  public static final class AccessDenied extends ApiException {
    private static final long serialVersionUID = 1;

    private AccessDenied(Problem problem) {
      super(problem);
    }
  }

  /** There is no such job, dataset or model. */
  public static final class NotFound extends ApiException {
    private static final long serialVersionUID = 1;

    private NotFound(Problem problem) {
      super(problem);
    }
  }

  /** The present state forbids it: a name is in use, or a model is not ready. */
  public static final class Conflict extends ApiException {
    private static final long serialVersionUID = 1;

    private Conflict(Problem problem) {
      super(problem);
    }
  }
}
