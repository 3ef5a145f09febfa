package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.service.web.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses every request without a token, but for health and the API's documentation. */
@Component
class TokenFilter extends OncePerRequestFilter {
  static final String CALLER = "caller";

  // Matched against the raw path, so that no escape or ".." can make another path look like these.
  private static final Pattern OPEN_PATHS =
      Pattern.compile(
          "/|/actuator/health(/\\w+)?|/swagger-ui(\\.html|/\\w[\\w.-]*)|/v3/api-docs(\\.yaml|/swagger-config)?");

  private final Authenticator authenticator;

  TokenFilter(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    // Logs and names are users' text, which no browser may take for a page.
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (!OPEN_PATHS.matcher(request.getRequestURI()).matches()) {
      try {
        request.setAttribute(CALLER, admit(request));
      } catch (ApiException refusal) {
        if (refusal.problem().status() == HttpStatus.UNAUTHORIZED.value()) {
          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        Problems.write(refusal.problem(), response);
        return;
      }
    }
    chain.doFilter(request, response);
  }

  private Caller admit(HttpServletRequest request) {
    Caller caller = authenticator.authenticate(request.getHeader(HttpHeaders.AUTHORIZATION));
    // What lies outside the API, such as Prometheus's metrics, is about all teams.
    if (!request.getRequestURI().startsWith("/api/")
        && !(caller.team().equals(Caller.OPERATORS) && caller.isAtLeast(Role.VIEWER))) {
      throw ApiException.forbidden(
          "paths outside /api/ need a viewer of the team '%s'".formatted(Caller.OPERATORS));
    }
    return caller;
  }
}
