package dev.boostyard.service.access;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Page;
import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.api.TokenRequest;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Secrets;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.access.TokenStore;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** What admins do with tokens. No token gets a right that its creator lacks. */
@Service
class Tokens {
  static final int HIGHEST_PRIORITY = 100;
  private static final int MAX_SERVED_TEAMS = 1000;
  private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);

  private final TokenStore store;
  private final Authenticator authenticator;
  private final Clock clock;

  Tokens(TokenStore store, Authenticator authenticator, Clock clock) {
    this.store = store;
    this.authenticator = authenticator;
    this.clock = clock;
  }

  static String newSecret() {
    return "by_" + Secrets.randomHex(24);
  }

  /** A lasting token of the operators' team. */
  static Token forAllTeams(String name, Role role, Instant now) {
    boolean isAdmin = role == Role.ADMIN;
    return new Token(
        UUID.randomUUID().toString(),
        name,
        Caller.OPERATORS,
        role,
        List.of(NameSet.ANY_TEAM),
        isAdmin ? HIGHEST_PRIORITY : 0,
        now,
        null,
        null,
        null,
        isAdmin,
        null);
  }

  Token create(Caller creator, TokenRequest request) {
    String team = Names.require("team", requireNonNullElse(request.team(), creator.team()));
    if (!team.equals(creator.team())) {
      creator.requireOperator("create a token for another team");
    }
    Instant now = clock.instant();
    Integer seconds = request.expiresInSeconds();
    if (seconds != null && seconds < 1) {
      throw ApiException.invalid("expires_in_seconds is %d; choose 1 or more", seconds);
    }
    String secret = newSecret();
    Token token =
        new Token(
            UUID.randomUUID().toString(),
            Names.require("name", request.name()),
            team,
            request.role(),
            servedTeams(creator, request, team),
            maxPriority(creator, request),
            now,
            seconds == null ? null : now.plusSeconds(seconds),
            null,
            secret,
            allowsCode(creator, request, team),
            null);
    store.add(token, Authenticator.hashOf(secret));
    LOG.info("{} was created by token {}", token, creator.tokenId());
    return token;
  }

  Page<Token> list(Caller caller, PageRequest request) {
    return request.page(
        store.list(
            caller.isOperator() ? null : caller.team(),
            request.ordinalOr(Long.MAX_VALUE),
            request.limit().max()),
        TokenStore.NumberedToken::ordinal,
        TokenStore.NumberedToken::token);
  }

  Token of(Caller caller) {
    return store.find(caller.tokenId()).orElseThrow();
  }

  void revoke(Caller caller, String id) {
    Token token =
        Names.id(id)
            .flatMap(store::find)
            .filter(found -> caller.isOperator() || found.team().equals(caller.team()))
            .orElseThrow(() -> ApiException.notFound(ErrorCode.TOKEN_NOT_FOUND, id));
    store.revoke(UUID.fromString(token.id()), clock.instant());
    authenticator.forgetAll();
    LOG.info("{} was revoked by token {}", token, caller.tokenId());
  }

  private static List<String> servedTeams(Caller creator, TokenRequest request, String team) {
    List<String> asked = request.servesTeams();
    if (asked == null) {
      return switch (request.role()) {
        case AGENT -> List.of(team);
        case ADMIN -> List.of(team.equals(Caller.OPERATORS) ? NameSet.ANY_TEAM : team);
        case VIEWER, MEMBER -> List.of();
      };
    }
    if (request.role() != Role.AGENT) {
      throw ApiException.invalid("serves_teams is only for the role agent");
    }
    if (asked.isEmpty() || asked.size() > MAX_SERVED_TEAMS) {
      throw ApiException.invalid("serves_teams must name from 1 to %d teams", MAX_SERVED_TEAMS);
    }
    if (!asked.stream().allMatch(creator.team()::equals)) {
      creator.requireOperator("let an agent serve another team");
    }
    return asked.contains(NameSet.ANY_TEAM)
        ? List.of(NameSet.ANY_TEAM)
        : asked.stream().map(name -> Names.require("a team", name)).distinct().sorted().toList();
  }

  /** An operator always has the right, since it could grant itself. */
  private static boolean allowsCode(Caller creator, TokenRequest request, String team) {
    boolean isAdmin = request.role() == Role.ADMIN;
    boolean allowed = requireNonNullElse(request.allowCode(), isAdmin && creator.allowsCode());
    if (allowed && !isAdmin && request.role() != Role.MEMBER) {
      throw ApiException.invalid(
          "allow_code is only for the roles that submit jobs: member and admin");
    }
    if (allowed && !creator.allowsCode()) {
      throw ApiException.forbidden("allow_code is a right that your own token lacks");
    }
    if (!allowed && isAdmin && team.equals(Caller.OPERATORS)) {
      throw ApiException.invalid("an admin of the team '%s' always has allow_code", team);
    }
    return allowed;
  }

  private static int maxPriority(Caller creator, TokenRequest request) {
    int limit = creator.isOperator() ? HIGHEST_PRIORITY : creator.maxPriority();
    int priority = requireNonNullElse(request.maxPriority(), 0);
    if (priority < 0 || priority > HIGHEST_PRIORITY) {
      throw ApiException.invalid(
          "max_priority is %d; choose from 0 to %d", priority, HIGHEST_PRIORITY);
    }
    if (priority > limit) {
      throw ApiException.forbidden(
          "max_priority is %d, above your own token's %d".formatted(priority, limit));
    }
    return priority;
  }
}
