package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses every request without a token, but for health, the API's docs and the UI's files. */
@Component
@Order(Ordered.LOWEST_PRECEDENCE - 1) // Before admission, which needs the caller.
class TokenFilter extends OncePerRequestFilter {
  static final String CALLER = "caller";

  // Matched against the raw path, so that no escape or ".." can make another path look like these.
  private static final Pattern OPEN_PATHS =
      Pattern.compile(
          "/|/ui|/v2/health/(live|ready)|/actuator/health(/\\w+)?|/swagger-ui(\\.html|/\\w[\\w.-]*)|/v3/api-docs(\\.yaml|/swagger-config)?");

  private static final Pattern TEAMS_PATHS = Pattern.compile("/api/.*|/v2(/.*)?");

  private final Authenticator authenticator;
  private final BrowserSessions sessions;
  private final SignInLinks links;

  TokenFilter(Authenticator authenticator, BrowserSessions sessions, SignInLinks links) {
    this.authenticator = authenticator;
    this.sessions = sessions;
    this.links = links;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    // Logs and names are users' text, which no browser may take for a page.
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (!isOpen(request)) {
      try {
        request.setAttribute(CALLER, admit(request));
      } catch (ApiException refusal) {
        if (refusal.problem().status() == HttpStatus.UNAUTHORIZED.value()) {
          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        Problems.write(refusal.problem(), request, response);
        return;
      }
    }
    chain.doFilter(request, response);
  }

  private static boolean isOpen(HttpServletRequest request) {
    // The UI's paths hold users' names, so there the raw and the resolved path must agree instead.
    return (request.getRequestURI().startsWith("/ui/")
            && request.getServletPath().startsWith("/ui/"))
        || OPEN_PATHS.matcher(request.getRequestURI()).matches();
  }

  private Caller identify(HttpServletRequest request) {
    String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
    Optional<Caller> browser = Optional.empty();
    try {
      // A link is good only for signing in, and a cookie for all else, so it cannot renew itself.
      if (request.getMethod().equals("POST")
          && request.getServletPath().equals(SessionController.PATH)) {
        browser = links.use(authorization);
      } else if (authorization == null) {
        browser = sessions.authenticate(request);
      }
    } catch (DataAccessException _) {
      throw ApiException.databaseAway();
    }
    return browser.orElseGet(() -> authenticator.authenticate(authorization));
  }

  private Caller admit(HttpServletRequest request) {
    Caller caller = identify(request);
    // What lies outside the API, such as Prometheus's metrics, is about all teams.
    if (!TEAMS_PATHS.matcher(request.getRequestURI()).matches()
        && !(caller.team().equals(Caller.OPERATORS) && caller.isAtLeast(Role.VIEWER))) {
      throw ApiException.forbidden(
          "paths outside /api/ and /v2/ need a viewer of the team '%s'"
              .formatted(Caller.OPERATORS));
    }
    return caller;
  }
}
