package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A token to create. It can have no right that its creator lacks.
 *
 * @param name says whose it is: up to 63 letters, digits, '.', '_' and '-'
 * @param team the creator's by default. A team is only a name, and needs no creating.
 * @param servesTeams for the role agent: the teams whose jobs it runs, or "*" for all; the token's
 *     own by default
 * @param maxPriority the highest priority that its jobs may have; 0 by default
 * @param expiresInSeconds by default it lasts until it is revoked
 * @param allowCode whether its jobs may run code; by default, only an admin inherits that right
 */
public record TokenRequest(
    String name,
    Role role,
    @Nullable String team,
    @Nullable List<String> servesTeams,
    @Nullable Integer maxPriority,
    @Nullable Integer expiresInSeconds,
    @Nullable Boolean allowCode) {

  public TokenRequest(
      String name,
      Role role,
      @Nullable String team,
      @Nullable List<String> servesTeams,
      @Nullable Integer maxPriority,
      @Nullable Integer expiresInSeconds) {
    this(name, role, team, servesTeams, maxPriority, expiresInSeconds, null);
  }

  public static TokenRequest of(String name, Role role) {
    return new TokenRequest(name, role, null, null, null, null);
  }

  public TokenRequest withTeam(@Nullable String team) {
    return new TokenRequest(
        name, role, team, servesTeams, maxPriority, expiresInSeconds, allowCode);
  }

  public TokenRequest withServesTeams(@Nullable List<String> servesTeams) {
    return new TokenRequest(
        name, role, team, servesTeams, maxPriority, expiresInSeconds, allowCode);
  }

  public TokenRequest withMaxPriority(@Nullable Integer maxPriority) {
    return new TokenRequest(
        name, role, team, servesTeams, maxPriority, expiresInSeconds, allowCode);
  }

  public TokenRequest withExpiresInSeconds(@Nullable Integer expiresInSeconds) {
    return new TokenRequest(
        name, role, team, servesTeams, maxPriority, expiresInSeconds, allowCode);
  }

  public TokenRequest withAllowCode(@Nullable Boolean allowCode) {
    return new TokenRequest(
        name, role, team, servesTeams, maxPriority, expiresInSeconds, allowCode);
  }
}
