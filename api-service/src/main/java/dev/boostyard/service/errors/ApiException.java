package dev.boostyard.service.errors;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Problem;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A refusal that the caller can act on. It is answered as a problem with a stable code. */
public final class ApiException extends RuntimeException {
  /** How long a client is asked to wait after {@link #busy}. */
  public static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final @Nullable String field;

  public ApiException(ErrorCode code, String detail) {
    this(code, detail, null);
  }

  private ApiException(ErrorCode code, String detail, @Nullable String field) {
    super(detail);
    this.code = code;
    this.field = field;
  }

  /** The same, as a fault in one field, which may be given by its path. */
  public ApiException about(String path) {
    return new ApiException(
        code, requireNonNull(getMessage()), path.substring(path.lastIndexOf('.') + 1));
  }

  @FormatMethod
  public static ApiException invalid(String detail, @Nullable Object... values) {
    return new ApiException(ErrorCode.INVALID_REQUEST, detail.formatted(values));
  }

  public static ApiException notFound(ErrorCode code, String name) {
    String kind = code.id().replace("_not_found", "");
    return new ApiException(code, "there is no %s '%s'".formatted(kind, name));
  }

  /** A dataset or model that a job still needs. */
  public static ApiException inUse(ErrorCode code, String job) {
    String kind = code.id().replace("_in_use", "");
    return new ApiException(
        code, "job '%s' needs this %s; wait for it to end, or cancel it".formatted(job, kind));
  }

  public static ApiException forbidden(String detail) {
    return new ApiException(ErrorCode.FORBIDDEN, detail);
  }

  public static ApiException databaseAway() {
    return new ApiException(
        ErrorCode.UNAVAILABLE, "the database is not answering; try again shortly");
  }

  /** The request has had no effect, so any may be sent again. */
  public static ApiException busy(String why) {
    return new ApiException(ErrorCode.BUSY, why + "; try again shortly");
  }

  public static ApiException tooLarge(String detail) {
    return new ApiException(ErrorCode.TOO_LARGE, detail);
  }

  public static ApiException clientTimeout(String detail) {
    return new ApiException(ErrorCode.CLIENT_TIMEOUT, detail);
  }

  public Problem problem() {
    return Problems.of(code, requireNonNull(getMessage()), field);
  }
}
