package dev.boostyard.service.errors;

import com.google.common.base.CharMatcher;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Problem;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a gRPC client what REST would tell as a problem. */
public final class Statuses {
  /** The trailer that holds a problem's stable code. */
  public static final Metadata.Key<String> CODE =
      Metadata.Key.of("boostyard-code", Metadata.ASCII_STRING_MARSHALLER);

  /** The trailer that names the field at fault. */
  public static final Metadata.Key<String> FIELD =
      Metadata.Key.of("boostyard-field", Metadata.ASCII_STRING_MARSHALLER);

  /** A misspelt name may hold characters that no trailer can. */
  private static final Pattern FIELD_NAME = Pattern.compile("\\w+");

  /** gRPC's Retry-After, which a client with a retry policy obeys. */
  public static final Metadata.Key<String> PUSHBACK =
      Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER);

  /** Clients drop trailers of more than 8 KiB, and the status with them. */
  private static final int MOST_ESCAPED_BYTES = 6_000;

  private static final CharMatcher UNESCAPED =
      CharMatcher.inRange(' ', '}').and(CharMatcher.isNot('%'));
  private static final Logger LOG = LoggerFactory.getLogger(Statuses.class);

  private Statuses() {}

  public static StatusRuntimeException of(Exception failure) {
    if (failure instanceof StatusRuntimeException status) {
      return status;
    }
    Problem problem = Problems.of(failure);
    if (problem.status() >= 500 && !Problems.isBusy(problem)) {
      Failures.log(LOG, "A gRPC call failed", failure);
    }
    return of(problem);
  }

  /** Ends a stream that the client may call again. */
  public static StatusRuntimeException cutOff() {
    return of(
        Problems.of(
            ErrorCode.UNAVAILABLE, "the service is stopping, or the token has ended; call again"));
  }

  public static StatusRuntimeException of(Problem problem) {
    Metadata trailers = new Metadata();
    trailers.put(CODE, problem.code());
    if (Problems.isBusy(problem)) {
      trailers.put(PUSHBACK, Long.toString(ApiException.RETRY_AFTER.toMillis()));
    }
    if (problem.field() != null && FIELD_NAME.matcher(problem.field()).matches()) {
      trailers.put(FIELD, problem.field());
    }
    return statusOf(problem)
        .withDescription(shortened(problem.detail()))
        .asRuntimeException(trailers);
  }

  private static Status statusOf(Problem problem) {
    return switch (problem.status()) {
      case 401 -> Status.UNAUTHENTICATED;
      case 403 -> Status.PERMISSION_DENIED;
      case 404 -> Status.NOT_FOUND;
      case 408 -> Status.DEADLINE_EXCEEDED;
      case 409 ->
          problem.code().equals(ErrorCode.JOB_NAME_IN_USE.id())
              ? Status.ALREADY_EXISTS
              : Status.FAILED_PRECONDITION;
      case 413, 429, 507 -> Status.RESOURCE_EXHAUSTED;
      case 502, 503 -> Status.UNAVAILABLE;
      default -> problem.status() < 500 ? Status.INVALID_ARGUMENT : Status.INTERNAL;
    };
  }

  private static String shortened(String detail) {
    int bytes = 0;
    for (int end = 0; end < detail.length(); end = detail.offsetByCodePoints(end, 1)) {
      bytes += UNESCAPED.matches(detail.charAt(end)) ? 1 : "%F0%9F%8C%B2".length();
      if (bytes > MOST_ESCAPED_BYTES) {
        return detail.substring(0, end) + "...";
      }
    }
    return detail;
  }
}
