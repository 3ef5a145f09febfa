package dev.boostyard.api;

import java.time.Instant;

/**
 * A browser's session, whose cookie stands in for the token.
 *
 * @param csrfToken send it as the header Boostyard-CSRF-Token with every request but GET and HEAD.
 *     It cannot be had again.
 * @param expiresAt the session also ends with its token
 */
public record BrowserSession(String csrfToken, Instant expiresAt) {
  @Override
  public String toString() {
    return "BrowserSession[expiresAt=" + expiresAt + "]";
  }
}
