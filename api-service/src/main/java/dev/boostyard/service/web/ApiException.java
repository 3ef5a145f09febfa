package dev.boostyard.service.web;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.boostyard.api.Problem;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A refusal that the caller can act on. It is answered as a problem with a stable code. */
public final class ApiException extends RuntimeException {
  /** How long a client is asked to wait after {@link #busy}. */
  public static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  private static final long serialVersionUID = 1;

  private final HttpStatus status;
  private final String code;

  public ApiException(HttpStatus status, String code, String detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  @FormatMethod
  public static ApiException invalid(String detail, @Nullable Object... values) {
    return new ApiException(HttpStatus.BAD_REQUEST, "invalid_request", detail.formatted(values));
  }

  /** For a {@code kind} such as "job", the code is {@code job_not_found}. */
  public static ApiException notFound(String kind, String name) {
    return new ApiException(
        HttpStatus.NOT_FOUND, kind + "_not_found", "there is no %s '%s'".formatted(kind, name));
  }

  public static ApiException forbidden(String detail) {
    return new ApiException(HttpStatus.FORBIDDEN, "forbidden", detail);
  }

  public static ApiException databaseAway() {
    return new ApiException(
        HttpStatus.SERVICE_UNAVAILABLE,
        "unavailable",
        "the database is not answering; try again shortly");
  }

  /** The request has had no effect, so any may be sent again. */
  public static ApiException busy(String why) {
    return new ApiException(
        HttpStatus.SERVICE_UNAVAILABLE, Problems.BUSY, why + "; try again shortly");
  }

  public static ApiException tooLarge(String detail) {
    return new ApiException(HttpStatus.CONTENT_TOO_LARGE, "too_large", detail);
  }

  public static ApiException clientTimeout(String detail) {
    return new ApiException(HttpStatus.REQUEST_TIMEOUT, "client_timeout", detail);
  }

  public static ApiException conflict(String code, String detail) {
    return new ApiException(HttpStatus.CONFLICT, code, detail);
  }

  /** A dataset or model that a job still needs. */
  public static ApiException inUse(String kind, String job) {
    return conflict(
        kind + "_in_use",
        "job '%s' needs this %s; wait for it to end, or cancel it".formatted(job, kind));
  }

  public Problem problem() {
    return Problems.of(status, code, requireNonNull(getMessage()));
  }
}
