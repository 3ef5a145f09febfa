package dev.boostyard.service.web;

import dev.boostyard.api.Problem;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Failures;
import dev.boostyard.service.errors.Problems;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.SocketTimeoutException;
import org.apache.coyote.BadRequestException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.core.JacksonException;

/** Answers whatever a route throws with a problem. */
@RestControllerAdvice
class ProblemAdvice {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemAdvice.class);

  @ExceptionHandler
  void handle(Exception failure, HttpServletRequest request, HttpServletResponse response)
      throws Exception {
    if (response.isCommitted()) {
      // Too late for a problem. Tomcat cuts the connection, so the answer cannot pass for whole.
      throw failure;
    }
    Problem problem = problemFor(failure);
    boolean asksToRetry = failure instanceof ApiException && problem.status() == 503;
    if (problem.status() >= 500 && !asksToRetry) {
      Failures.log(LOG, request.getMethod() + " " + request.getRequestURI() + " failed", failure);
    }
    response.reset();
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (failure instanceof ErrorResponse framework) {
      framework
          .getHeaders()
          .forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
    }
    Problems.write(problem, request, response);
  }

  private static Problem problemFor(Exception failure) {
    return switch (failure) {
      case HttpMessageNotReadableException _
          when failure.getCause() instanceof BadRequestException broken ->
          problemFor(broken);
      case HttpMessageNotReadableException unreadable ->
          unreadable.getCause() instanceof JacksonException json
              ? StrictJson.explain(json)
              : Problems.ofStatus(400, "the request needs a JSON body");
      case MethodArgumentTypeMismatchException mismatch ->
          badParameter(mismatch.getName(), mismatch.getValue());
      case HttpMediaTypeNotSupportedException _ ->
          Problems.ofStatus(415, "send JSON, with the header 'Content-Type: application/json'");
      case ErrorResponse framework ->
          Problems.ofStatus(framework.getStatusCode().value(), framework.getBody().getDetail());
      case BadRequestException _ when failure.getCause() instanceof SocketTimeoutException ->
          ApiException.clientTimeout("the request's body stopped arriving").problem();
      case BadRequestException _ -> Problems.ofStatus(400, "the request's body was broken off");
      case InvalidParameterException _ ->
          Problems.ofStatus(400, "the query is not valid; percent-encode its values as UTF-8");
      default -> Problems.of(failure);
    };
  }

  private static Problem badParameter(String name, @Nullable Object value) {
    return ApiException.invalid("'%s' is not a valid value for %s", value, name)
        .about(name)
        .problem();
  }
}
