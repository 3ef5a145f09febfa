package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.service.home.Home;
import dev.boostyard.store.TokenStore;
import dev.boostyard.store.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/**
 * Sees to it at each start that the home holds an operator's token, so that nobody is locked out.
 */
@Component
class HomeToken implements InitializingBean {
  private static final Logger LOG = LoggerFactory.getLogger(HomeToken.class);

  private final Home home;
  private final TokenStore store;
  private final Clock clock;

  HomeToken(Home home, TokenStore store, Clock clock) {
    this.home = home;
    this.store = store;
    this.clock = clock;
  }

  @Override
  public void afterPropertiesSet() throws IOException {
    Path file = home.tokenFile();
    String secret = Files.exists(file) ? Files.readString(file).strip() : "";
    Optional<Token> known = store.findByHash(Authenticator.hashOf(secret));
    boolean revoked = known.map(Token::revokedAt).isPresent();
    if (secret.isEmpty() || revoked) {
      secret = Tokens.newSecret();
      home.write(file, secret);
      LOG.info("A new admin token is in {}", file);
    } else if (known.isPresent()) {
      return;
    }
    Token token =
        new Token(
            UUID.randomUUID().toString(),
            "home",
            Caller.OPERATORS,
            Role.ADMIN,
            List.of(Words.ANY_TEAM),
            Tokens.HIGHEST_PRIORITY,
            clock.instant(),
            null,
            null,
            null,
            true,
            null);
    try {
      store.add(token, Authenticator.hashOf(secret));
    } catch (DuplicateKeyException _) {
      // A replica with the same file was quicker.
    }
  }
}
