package dev.boostyard.service.access;

import dev.boostyard.service.web.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses every request without a token, but for health and the API's documentation. */
@Component
class TokenFilter extends OncePerRequestFilter {
  // Matched against the raw path, so that no escape or ".." can make another path look like these.
  private static final Pattern OPEN_PATHS =
      Pattern.compile(
          "/|/actuator/health(/\\w+)?|/swagger-ui(\\.html|/\\w[\\w.-]*)|/v3/api-docs(\\.yaml|/swagger-config)?");

  private final Tokens tokens;

  TokenFilter(Tokens tokens) {
    this.tokens = tokens;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    // Logs and names are users' text, which no browser may take for a page.
    response.setHeader("X-Content-Type-Options", "nosniff");
    String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
    Optional<Caller> caller = tokens.authenticate(authorization);
    if (caller.isEmpty() && !OPEN_PATHS.matcher(request.getRequestURI()).matches()) {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
      Problems.write(
          Problems.of(HttpStatus.UNAUTHORIZED, "unauthenticated", Tokens.refusal(authorization)),
          response);
      return;
    }
    caller.ifPresent(known -> request.setAttribute("caller", known));
    chain.doFilter(request, response);
  }
}
