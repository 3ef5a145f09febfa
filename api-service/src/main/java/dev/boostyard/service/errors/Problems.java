package dev.boostyard.service.errors;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Problem;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.engine.Excerpt;
import dev.boostyard.engine.InvalidInputException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Makes and sends RFC 9457 problems. */
public final class Problems {

  private static final List<ErrorCode> HTTP_ERRORS =
      List.of(
          ErrorCode.INVALID_REQUEST,
          ErrorCode.ROUTE_NOT_FOUND,
          ErrorCode.METHOD_NOT_ALLOWED,
          ErrorCode.NOT_ACCEPTABLE,
          ErrorCode.TOO_LARGE,
          ErrorCode.UNSUPPORTED_MEDIA_TYPE,
          ErrorCode.INTERNAL_ERROR,
          ErrorCode.UNAVAILABLE);

  private record InferenceError(String error, String code) {}

  private Problems() {}

  public static Problem of(ErrorCode code, String detail) {
    return of(code, detail, null);
  }

  static Problem of(ErrorCode code, String detail, @Nullable String field) {
    return of(code, detail, field, List.of());
  }

  private static Problem of(
      ErrorCode code, String detail, @Nullable String field, List<String> choices) {
    return new Problem(
        HttpStatus.valueOf(code.status()).getReasonPhrase(),
        code.status(),
        code.id(),
        Excerpt.ofMessage(detail),
        field == null ? null : Excerpt.of(field),
        choices.isEmpty() ? null : choices);
  }

  /** What the caller is told of a failure, on REST and gRPC alike. */
  public static Problem of(Exception failure) {
    String message = String.valueOf(failure.getMessage());
    return switch (failure) {
      case ApiException refusal -> refusal.problem();
      case InvalidInputException input ->
          of(ErrorCode.of(input.code()), message, input.field().orElse(null), input.choices());
      case SourceException source ->
          of(
              source.isForbidden() ? ErrorCode.SOURCE_NOT_ALLOWED : ErrorCode.INVALID_SOURCE,
              message);
      case Exception _ when Failures.isDiskFull(failure) ->
          of(ErrorCode.STORAGE_FULL, "the service's disk is full; nothing was stored");
      case Exception _ when Failures.isDatabaseAway(failure) ->
          ApiException.databaseAway().problem();
      default -> of(ErrorCode.INTERNAL_ERROR, "the service failed; its log has the cause");
    };
  }

  /** For an error of HTTP itself, such as an unknown route. Its code follows from its status. */
  public static Problem ofStatus(int number, @Nullable String detail) {
    HttpStatus status =
        requireNonNullElse(HttpStatus.resolve(number), HttpStatus.INTERNAL_SERVER_ERROR);
    String code =
        HTTP_ERRORS.stream()
            .filter(each -> each.status() == number)
            .map(ErrorCode::id)
            .findFirst()
            .orElse("http_" + number);
    String title = status.getReasonPhrase();
    return new Problem(
        title,
        status.value(),
        code,
        Excerpt.ofMessage(requireNonNullElse(detail, title)),
        null,
        null);
  }

  public static boolean isBusy(Problem problem) {
    return problem.code().equals(ErrorCode.BUSY.id());
  }

  /** The Open Inference Protocol, under /v2, has its own form of an error. */
  public static void write(
      Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setStatus(problem.status());
    if (isBusy(problem)) {
      response.setHeader(
          HttpHeaders.RETRY_AFTER, Long.toString(ApiException.RETRY_AFTER.toSeconds()));
    }
    boolean isInference = request.getRequestURI().matches("/v2(/.*)?");
    response.setContentType(
        isInference ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    Object body = isInference ? new InferenceError(problem.detail(), problem.code()) : problem;
    response.getOutputStream().write(ApiJson.mapper().writeValueAsBytes(body));
  }
}
