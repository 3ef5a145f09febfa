package dev.boostyard.service.access;

import dev.boostyard.api.BrowserSession;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Secrets;
import dev.boostyard.store.access.SignInStore;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/**
 * Lets a browser's cookie stand in for a token.
 *
 * <p>To cookies, all ports of a host are one site. So each port has a cookie of its own, and
 * changing anything takes a second secret that only the page which signed in was given.
 */
@Component
class BrowserSessions {
  private static final String CSRF_HEADER = "Boostyard-CSRF-Token";
  private static final Duration LIFETIME = Duration.ofDays(14);
  private static final Set<String> READING = Set.of("GET", "HEAD");

  private final SignInStore store;
  private final Authenticator authenticator;
  private final Clock clock;

  BrowserSessions(SignInStore store, Authenticator authenticator, Clock clock) {
    this.store = store;
    this.authenticator = authenticator;
    this.clock = clock;
  }

  BrowserSession open(Caller caller, HttpServletRequest request, HttpServletResponse response) {
    String secret = Secrets.randomHex(24);
    String csrfToken = Secrets.randomHex(24);
    Instant now = clock.instant();
    store.deleteExpired(now);
    hashOfCookie(request).ifPresent(store::deleteSession);
    store.addSession(
        Authenticator.hashOf(secret),
        Authenticator.hashOf(csrfToken),
        caller.tokenId(),
        now.plus(LIFETIME));
    setCookie(secret, LIFETIME, request, response);
    return new BrowserSession(csrfToken, now.plus(LIFETIME));
  }

  void close(HttpServletRequest request, HttpServletResponse response) {
    hashOfCookie(request).ifPresent(store::deleteSession);
    setCookie("", Duration.ZERO, request, response);
  }

  /** Empty if the request has no cookie. */
  Optional<Caller> authenticate(HttpServletRequest request) {
    return hashOfCookie(request).map(hash -> authenticate(hash, request));
  }

  private Caller authenticate(String hash, HttpServletRequest request) {
    SignInStore.Session session =
        store
            .findSession(hash, clock.instant())
            .orElseThrow(() -> Authenticator.refusal("the session has ended; sign in again"));
    Caller caller = authenticator.authenticateHash(session.tokenHash());
    if (!READING.contains(request.getMethod())
        && !Authenticator.hashOf(String.valueOf(request.getHeader(CSRF_HEADER)))
            .equals(session.csrfHash())) {
      throw new ApiException(
          ErrorCode.CSRF_TOKEN_INVALID,
          "with a cookie, send the session's csrf_token as the header " + CSRF_HEADER);
    }
    return caller;
  }

  private static Optional<String> hashOfCookie(HttpServletRequest request) {
    return Optional.ofNullable(WebUtils.getCookie(request, cookieName(request)))
        .map(Cookie::getValue)
        .map(Authenticator::hashOf);
  }

  private static void setCookie(
      String value, Duration age, HttpServletRequest request, HttpServletResponse response) {
    // Behind a proxy that ends TLS, only the page's origin tells.
    boolean secure =
        request.isSecure()
            || String.valueOf(request.getHeader(HttpHeaders.ORIGIN)).startsWith("https:");
    response.addHeader(
        HttpHeaders.SET_COOKIE,
        ResponseCookie.from(cookieName(request), value)
            .path("/api/")
            .maxAge(age)
            .httpOnly(true)
            .secure(secure)
            .sameSite("Strict")
            .build()
            .toString());
  }

  private static String cookieName(HttpServletRequest request) {
    return "boostyard_session_" + request.getServerPort();
  }
}
