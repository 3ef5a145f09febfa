package dev.boostyard.store.access;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Role;
import dev.boostyard.api.Token;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Tokens, found by the hash of their secret. The secret itself is never stored. */
@Component
public class TokenStore {
  /** A token, and its place among all tokens. */
  public record NumberedToken(long ordinal, Token token) {}

  private final JdbcClient sql;

  TokenStore(JdbcClient sql) {
    this.sql = sql;
  }

  public void add(Token token, String hash) {
    sql.sql(
            """
            insert into tokens
              (id, hash, name, team, role, serves_teams, max_priority, allow_code, created_at,
               expires_at, job_id)
            values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\
            """)
        .params(
            UUID.fromString(token.id()),
            hash,
            token.name(),
            token.team(),
            token.role().name(),
            String.join(",", token.servesTeams()),
            token.maxPriority(),
            token.allowCode(),
            Timestamps.of(token.createdAt()))
        .param(token.expiresAt() == null ? null : Timestamps.of(token.expiresAt()))
        .param(token.jobId() == null ? null : UUID.fromString(token.jobId()))
        .update();
  }

  /** For a secret that several replicas are given, at each of their starts. */
  public void addIfAbsent(Token token, String hash) {
    try {
      if (findByHash(hash).isEmpty()) {
        add(token, hash);
      }
    } catch (DuplicateKeyException _) {
      // Another replica was quicker.
    }
  }

  public Optional<Token> findByHash(String hash) {
    return sql.sql("select * from tokens where hash = ?")
        .param(hash)
        .query((row, _) -> token(row))
        .optional();
  }

  public Optional<Token> find(UUID id) {
    return sql.sql("select * from tokens where id = ?")
        .param(id)
        .query((row, _) -> token(row))
        .optional();
  }

  /** One team's tokens, or everyone's, newest first. */
  public List<NumberedToken> list(@Nullable String team, long before, int limit) {
    return sql.sql(
            """
            select * from tokens where (:team = '' or team = :team) and ordinal < :before
            order by ordinal desc limit :limit\
            """)
        .params(Map.of("team", requireNonNullElse(team, ""), "before", before, "limit", limit))
        .query((row, _) -> new NumberedToken(row.getLong("ordinal"), token(row)))
        .list();
  }

  /** Those of the given tokens that have expired or been revoked. */
  public Set<UUID> ended(Collection<UUID> ids, Instant now) {
    return sql.sql(
            "select id from tokens where id = any(?) and (revoked_at is not null or expires_at <="
                + " ?)")
        .param(ids.toArray(UUID[]::new))
        .param(Timestamps.of(now))
        .query((row, _) -> row.getObject(1, UUID.class))
        .set();
  }

  public void revoke(UUID id, Instant now) {
    sql.sql("update tokens set revoked_at = ? where id = ? and revoked_at is null")
        .params(Timestamps.of(now), id)
        .update();
  }

  public void expireThoseOfJob(UUID job, Instant time) {
    sql.sql("update tokens set expires_at = ? where job_id = ?")
        .params(Timestamps.of(time), job)
        .update();
  }

  /** Deletes the expired tokens of jobs, and the agents that used them. */
  public void forgetThoseOfEndedJobs(Instant now) {
    String expired = " from tokens where job_id is not null and expires_at <= ?";
    sql.sql("delete from agents where token_id in (select id" + expired + ")")
        .param(Timestamps.of(now))
        .update();
    sql.sql("delete" + expired).param(Timestamps.of(now)).update();
  }

  private static Token token(ResultSet row) throws SQLException {
    return new Token(
        row.getObject("id", UUID.class).toString(),
        row.getString("name"),
        row.getString("team"),
        Role.valueOf(row.getString("role")),
        NameSet.parse(row.getString("serves_teams")).sorted(),
        row.getInt("max_priority"),
        Timestamps.read(row, "created_at"),
        Timestamps.readNullable(row, "expires_at"),
        Timestamps.readNullable(row, "revoked_at"),
        null,
        row.getBoolean("allow_code"),
        row.getString("job_id"));
  }
}
