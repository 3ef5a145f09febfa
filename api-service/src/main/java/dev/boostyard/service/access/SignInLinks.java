package dev.boostyard.service.access;

import dev.boostyard.service.home.Announcement;
import dev.boostyard.service.home.Home;
import dev.boostyard.service.support.Secrets;
import dev.boostyard.store.access.SignInStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Links that sign one browser in with the home's token, without showing that token. */
@Component
public class SignInLinks {
  /** Short, because what a service prints is often collected. */
  private static final Duration LIFETIME = Duration.ofMinutes(15);

  private static final String SCHEME = "Bearer ";
  private static final String PREFIX = "link_";

  private final SignInStore store;
  private final Authenticator authenticator;
  private final Home home;
  private final Announcement announcement;
  private final Clock clock;

  SignInLinks(
      SignInStore store,
      Authenticator authenticator,
      Home home,
      Announcement announcement,
      Clock clock) {
    this.store = store;
    this.authenticator = authenticator;
    this.home = home;
    this.announcement = announcement;
    this.clock = clock;
  }

  /** The code is the link's fragment, which browsers send to no server or proxy. */
  public URI create() throws IOException {
    String code = PREFIX + Secrets.randomHex(16);
    store.deleteExpired(clock.instant());
    store.addLink(
        Authenticator.hashOf(code),
        Authenticator.hashOf(Files.readString(home.tokenFile()).strip()),
        clock.instant().plus(LIFETIME));
    return announcement.url().resolve("/ui/sign-in#" + code);
  }

  /** Empty if the Authorization header holds no link's code. */
  Optional<Caller> use(@Nullable String authorization) {
    if (authorization == null || !authorization.startsWith(SCHEME + PREFIX)) {
      return Optional.empty();
    }
    String tokenHash =
        store
            .useLink(
                Authenticator.hashOf(authorization.substring(SCHEME.length())), clock.instant())
            .orElseThrow(
                () ->
                    Authenticator.refusal(
                        "the sign-in link has been used, or is more than %d minutes old"
                            .formatted(LIFETIME.toMinutes())));
    return Optional.of(authenticator.authenticateHash(tokenHash));
  }
}
