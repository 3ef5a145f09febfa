package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.service.home.Home;
import dev.boostyard.store.TokenStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/**
 * Sees to it at each start that the home holds an operator's token, so that nobody is locked out.
 */
@Component
class HomeToken implements InitializingBean {
  private static final Logger LOG = LoggerFactory.getLogger(HomeToken.class);

  private final Home home;
  private final TokenStore store;
  private final PresetTokens presets;
  private final Clock clock;

  HomeToken(Home home, TokenStore store, PresetTokens presets, Clock clock) {
    this.home = home;
    this.store = store;
    this.presets = presets;
    this.clock = clock;
  }

  @Override
  public void afterPropertiesSet() throws IOException {
    Path file = home.tokenFile();
    if (!Files.exists(file) && !presets.secretOf(Role.ADMIN).isEmpty()) {
      // Or each start of a container, with its empty home, would add an admin.
      home.write(file, presets.secretOf(Role.ADMIN));
    }
    String secret = Files.exists(file) ? Files.readString(file).strip() : "";
    Optional<Token> known = store.findByHash(Authenticator.hashOf(secret));
    boolean revoked = known.map(Token::revokedAt).isPresent();
    if (secret.isEmpty() || revoked) {
      secret = Tokens.newSecret();
      home.write(file, secret);
      LOG.info("A new admin token is in {}", file);
    }
    store.addIfAbsent(
        Tokens.forAllTeams("home", Role.ADMIN, clock.instant()), Authenticator.hashOf(secret));
  }
}
