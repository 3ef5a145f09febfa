package dev.boostyard.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bearer token.
 *
 * @param name says whose it is
 * @param servesTeams the teams whose jobs an agent with this token runs; "*" stands for all
 * @param maxPriority the highest priority that its jobs may have
 * @param secret what to send as the bearer. Only the answer that creates the token has it.
 * @param allowCode whether its jobs may run code
 * @param jobId the one job that agents with this token work for, if it is made for one
 */
public record Token(
    String id,
    String name,
    String team,
    Role role,
    List<String> servesTeams,
    int maxPriority,
    Instant createdAt,
    @Nullable Instant expiresAt,
    @Nullable Instant revokedAt,
    @Nullable String secret,
    boolean allowCode,
    @Nullable String jobId) {

  /** A token that may not run code. */
  public Token(
      String id,
      String name,
      String team,
      Role role,
      List<String> servesTeams,
      int maxPriority,
      Instant createdAt,
      @Nullable Instant expiresAt,
      @Nullable Instant revokedAt,
      @Nullable String secret) {
    this(
        id,
        name,
        team,
        role,
        servesTeams,
        maxPriority,
        createdAt,
        expiresAt,
        revokedAt,
        secret,
        false,
        null);
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "Token[id=" + id + ", name=" + name + ", team=" + team + ", role=" + role + "]";
  }
}
