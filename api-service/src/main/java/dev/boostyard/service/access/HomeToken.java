package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.service.home.Home;
import dev.boostyard.store.access.TokenStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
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
    if (!secret.isEmpty() && known.isEmpty() && !PresetTokens.isLongEnough(secret)) {
      throw new InvalidConfigurationPropertyValueException(
          "boostyard.home",
          file.getParent(),
          "The file 'token' there needs at least 32 random characters, and no space. Delete it to"
              + " get a new one.");
    }
    if (secret.isEmpty() || revoked) {
      secret = Tokens.newSecret();
      home.write(file, secret);
      LOG.info("A new admin token is in {}", file);
    }
    store.addIfAbsent(
        Tokens.forAllTeams("home", Role.ADMIN, clock.instant()), Authenticator.hashOf(secret));
    revokeFormer(Authenticator.hashOf(secret));
  }

  /** Whoever deletes or replaces the file means the old token to end. */
  private void revokeFormer(String hash) throws IOException {
    Path file = home.tokenHashFile();
    String former = Files.exists(file) ? Files.readString(file).strip() : "";
    if (former.equals(hash)) {
      return;
    }
    if (!former.equals(Authenticator.hashOf(presets.secretOf(Role.ADMIN)))) {
      store
          .findByHash(former)
          .ifPresent(token -> store.revoke(UUID.fromString(token.id()), clock.instant()));
    }
    home.write(file, hash);
  }
}
