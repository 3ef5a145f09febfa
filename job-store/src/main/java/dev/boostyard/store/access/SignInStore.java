package dev.boostyard.store.access;

import dev.boostyard.store.Timestamps;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Browsers' sessions and sign-in links, found by the hashes of their secrets. */
@Component
public class SignInStore {
  /** The token that a browser acts for, and what it must show to change anything. */
  public record Session(String tokenHash, String csrfHash) {}

  private final JdbcClient sql;

  SignInStore(JdbcClient sql) {
    this.sql = sql;
  }

  public void addSession(String hash, String csrfHash, UUID token, Instant expiresAt) {
    sql.sql(
            """
            insert into browser_sessions (hash, csrf_hash, token_hash, expires_at)
            values (?, ?, (select hash from tokens where id = ?), ?)\
            """)
        .params(hash, csrfHash, token, Timestamps.of(expiresAt))
        .update();
  }

  public Optional<Session> findSession(String hash, Instant now) {
    return sql.sql("select * from browser_sessions where hash = ? and expires_at > ?")
        .params(hash, Timestamps.of(now))
        .query((row, _) -> new Session(row.getString("token_hash"), row.getString("csrf_hash")))
        .optional();
  }

  public void deleteSession(String hash) {
    sql.sql("delete from browser_sessions where hash = ?").param(hash).update();
  }

  public void addLink(String hash, String tokenHash, Instant expiresAt) {
    sql.sql("insert into sign_in_links (hash, token_hash, expires_at) values (?, ?, ?)")
        .params(hash, tokenHash, Timestamps.of(expiresAt))
        .update();
  }

  /** The hash of the link's token. Of all who race for a link, only the one who deletes it wins. */
  public Optional<String> useLink(String hash, Instant now) {
    return sql.sql("select token_hash from sign_in_links where hash = ? and expires_at > ?")
        .params(hash, Timestamps.of(now))
        .query((row, _) -> row.getString(1))
        .optional()
        .filter(_ -> sql.sql("delete from sign_in_links where hash = ?").param(hash).update() == 1);
  }

  public void deleteExpired(Instant now) {
    sql.sql("delete from browser_sessions where expires_at <= ?")
        .param(Timestamps.of(now))
        .update();
    sql.sql("delete from sign_in_links where expires_at <= ?").param(Timestamps.of(now)).update();
  }
}
