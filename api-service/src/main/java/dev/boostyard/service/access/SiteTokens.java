package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.access.TokenStore;
import dev.boostyard.store.agents.SiteStore;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Tokens that are good for one site's agent. Which teams it serves is up to the site. */
@Component
public class SiteTokens {
  private final TokenStore store;
  private final Tokens tokens;
  private final Clock clock;

  SiteTokens(TokenStore store, Tokens tokens, Clock clock) {
    this.store = store;
    this.tokens = tokens;
    this.clock = clock;
  }

  public Token create(Caller operator, String site, Instant expiry) {
    String secret = Tokens.newSecret();
    Token token =
        new Token(
            UUID.randomUUID().toString(),
            SiteStore.PREFIX + site,
            operator.team(),
            Role.AGENT,
            List.of(NameSet.ANY_TEAM),
            0,
            clock.instant(),
            expiry,
            null,
            secret);
    store.add(token, Authenticator.hashOf(secret));
    return token;
  }

  public void revoke(Caller operator, UUID token) {
    tokens.revoke(operator, token.toString());
  }
}
