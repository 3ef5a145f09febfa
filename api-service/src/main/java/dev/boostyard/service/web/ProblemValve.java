package dev.boostyard.service.web;

import dev.boostyard.api.ApiJson;
import dev.boostyard.service.errors.Problems;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;

/** Answers with a problem, not a page, where Tomcat refuses a request before any route sees it. */
final class ProblemValve extends ErrorReportValve {
  @Override
  protected void report(Request request, Response response, @Nullable Throwable failure) {
    if (response.getStatus() < 400
        || response.getContentWritten() > 0
        || !response.setErrorReported()) {
      return;
    }
    String detail =
        response.getStatus() == 400
            ? "the request is not valid HTTP; percent-encode its path and query"
            : null;
    try {
      response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
      Writer body = response.getReporter();
      if (body != null) {
        body.write(
            ApiJson.mapper().writeValueAsString(Problems.ofStatus(response.getStatus(), detail)));
        response.finishResponse();
      }
    } catch (IOException _) {
      // The client has gone.
    }
  }
}
