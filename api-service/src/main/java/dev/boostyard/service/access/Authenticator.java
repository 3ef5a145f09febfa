package dev.boostyard.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Recent;
import dev.boostyard.store.access.TokenStore;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Finds the caller that a token proves. */
@Component
public class Authenticator {
  private static final String SCHEME = "Bearer ";

  private final TokenStore store;
  private final Clock clock;
  private final Recent<String, Token> byHash;
  private final Map<String, Token> own = new ConcurrentHashMap<>();

  Authenticator(TokenStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
    byHash =
        new Recent<>(hash -> Optional.ofNullable(own.get(hash)).or(() -> store.findByHash(hash)));
  }

  /** Runs a task with the secret of a viewer's token that is never stored, and ends with it. */
  public void withOwnToken(String team, Consumer<String> task) {
    String secret = UUID.randomUUID().toString();
    String id = UUID.randomUUID().toString();
    own.put(
        hashOf(secret),
        new Token(
            id,
            team,
            team,
            Role.VIEWER,
            List.of(),
            0,
            clock.instant(),
            null,
            null,
            null,
            false,
            null));
    try {
      task.accept(secret);
    } finally {
      own.remove(hashOf(secret));
      forgetAll();
    }
  }

  /** Reads an Authorization header, or refuses with 401, or with 503 if it cannot tell. */
  Caller authenticate(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      throw refusal(
          "the request has no token; send 'Authorization: Bearer TOKEN', with a token from your"
              + " admin or from the file 'token' in the service's home");
    }
    return authenticateHash(hashOf(authorization.substring(SCHEME.length()).strip()));
  }

  Caller authenticateHash(String tokenHash) {
    Token token = find(tokenHash);
    if (token.revokedAt() != null) {
      throw refusal("the token was revoked at " + token.revokedAt());
    }
    if (token.expiresAt() != null && !clock.instant().isBefore(token.expiresAt())) {
      throw refusal("the token expired at " + token.expiresAt());
    }
    return Caller.of(token);
  }

  /** For long calls: the tokens, of those given, that have since expired or been revoked. */
  public Set<UUID> ended(Collection<UUID> tokens) {
    return store.ended(tokens, clock.instant());
  }

  void forgetAll() {
    byHash.forgetAll();
  }

  static String hashOf(String secret) {
    return Hashing.sha256().hashString(secret, UTF_8).toString();
  }

  private Token find(String hash) {
    try {
      return byHash.find(hash).orElseThrow(() -> refusal("the token is not valid"));
    } catch (DataAccessException _) {
      throw ApiException.databaseAway();
    }
  }

  static ApiException refusal(String why) {
    return new ApiException(ErrorCode.UNAUTHENTICATED, why);
  }
}
