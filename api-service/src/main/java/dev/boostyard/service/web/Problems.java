package dev.boostyard.service.web;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Problem;
import dev.boostyard.engine.Excerpt;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Makes and sends RFC 9457 problems. */
public final class Problems {
  public static final String BUSY = "busy";

  private Problems() {}

  public static Problem of(HttpStatus status, String code, String detail) {
    return new Problem(status.getReasonPhrase(), status.value(), code, Excerpt.ofMessage(detail));
  }

  /** What the caller is told of a failure, on REST and gRPC alike. */
  public static Problem of(Exception failure) {
    return ProblemAdvice.problemFor(failure);
  }

  /** For an error of HTTP itself, such as an unknown route. Its code follows from its status. */
  static Problem ofStatus(int number, @Nullable String detail) {
    HttpStatus status =
        requireNonNullElse(HttpStatus.resolve(number), HttpStatus.INTERNAL_SERVER_ERROR);
    String code =
        switch (number) {
          case 400 -> "invalid_request";
          case 404 -> "route_not_found";
          case 405 -> "method_not_allowed";
          case 406 -> "not_acceptable";
          case 413 -> "too_large";
          case 415 -> "unsupported_media_type";
          case 500 -> "internal_error";
          case 503 -> "unavailable";
          default -> "http_" + number;
        };
    return of(status, code, requireNonNullElse(detail, status.getReasonPhrase()));
  }

  public static void write(Problem problem, HttpServletResponse response) throws IOException {
    response.setStatus(problem.status());
    if (problem.code().equals(BUSY)) {
      response.setHeader(
          HttpHeaders.RETRY_AFTER, Long.toString(ApiException.RETRY_AFTER.toSeconds()));
    }
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    response.getOutputStream().write(ApiJson.mapper().writeValueAsBytes(problem));
  }
}
