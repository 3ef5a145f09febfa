package dev.boostyard.service.sources;

import dev.boostyard.api.Problem;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.service.web.Problems;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Answers for a source that is forbidden, absent or changed. */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
public class SourceProblems {
  public static Problem of(SourceException refusal) {
    String detail = String.valueOf(refusal.getMessage());
    return refusal.isForbidden()
        ? Problems.of(HttpStatus.FORBIDDEN, "source_not_allowed", detail)
        : Problems.of(HttpStatus.BAD_REQUEST, "invalid_source", detail);
  }

  @ExceptionHandler
  void handle(SourceException refusal, HttpServletResponse response) throws IOException {
    if (response.isCommitted()) {
      throw refusal;
    }
    response.resetBuffer();
    Problems.write(of(refusal), response);
  }
}
