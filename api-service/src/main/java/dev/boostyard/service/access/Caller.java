package dev.boostyard.service.access;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.agents.SiteStore;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request. Routes receive it as the request attribute "caller".
 *
 * @param servedTeams the teams whose jobs an agent with this token may run
 * @param job the only one of those jobs that it may run, if the token is made for one
 * @param site the site whose token it is, if any
 */
public record Caller(
    UUID tokenId,
    String team,
    Role role,
    NameSet servedTeams,
    int maxPriority,
    boolean allowsCode,
    @Nullable UUID job,
    @Nullable String site) {
  /** The team that runs the service. */
  static final String OPERATORS = "default";

  static Caller of(Token token) {
    return new Caller(
        UUID.fromString(token.id()),
        token.team(),
        token.role(),
        new NameSet(Set.copyOf(token.servesTeams())),
        token.maxPriority(),
        token.allowCode(),
        token.jobId() == null ? null : UUID.fromString(token.jobId()),
        token.name().startsWith(SiteStore.PREFIX)
            ? token.name().substring(SiteStore.PREFIX.length())
            : null);
  }

  public boolean isOperator() {
    return role == Role.ADMIN && team.equals(OPERATORS);
  }

  public boolean serves(String team) {
    return servedTeams.includesTeam(team);
  }

  /**
   * Refuses all but operators, saying that only they may do what is named, such as "allow a path".
   */
  public void requireOperator(String action) {
    if (!isOperator()) {
      throw ApiException.forbidden(
          "only an admin of the team '%s' may %s".formatted(OPERATORS, action));
    }
  }

  void requireAtLeast(Role needed) {
    if (!isAtLeast(needed)) {
      throw ApiException.forbidden(
          "this needs the role %s, and the token has the role %s"
              .formatted(nameOf(needed), nameOf(role)));
    }
  }

  boolean isAtLeast(Role needed) {
    return role.compareTo(needed) >= 0;
  }

  static String nameOf(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
