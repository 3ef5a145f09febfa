package dev.boostyard.store.agents;

import dev.boostyard.api.Site;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Federated sites, and the authority behind their certificates. */
@Component
public class SiteStore {
  /** Starts the names of a site's token and agent. No name that a user chooses has a colon. */
  public static final String PREFIX = "site:";

  /** A site, and what proves it. */
  public record StoredSite(Site site, UUID tokenId, String certificate) {
    public boolean isValid(Instant now) {
      return site.revokedAt() == null && now.isBefore(site.expiresAt());
    }
  }

  /** Both as PEM. */
  public record SigningKey(String certificate, String privateKey) {}

  private static final String SITES =
      """
      select s.name, s.token_id, s.certificate, t.created_at, t.expires_at, t.revoked_at,
        coalesce(a.teams, '') as teams,
        a.connection_id is not null and a.last_heard_at > :heard as connected
      from sites s join tokens t on t.id = s.token_id
        left join agents a on a.name = t.name and a.token_id = t.id
      """;

  private final JdbcClient sql;

  SiteStore(JdbcClient sql) {
    this.sql = sql;
  }

  /** Throws a {@code DuplicateKeyException} if the name is in use. */
  public void add(String name, UUID token, String certificate) {
    sql.sql("insert into sites (name, token_id, certificate) values (?, ?, ?)")
        .params(name, token, certificate)
        .update();
  }

  /** Frees the name, unless it has passed to another token. */
  public void forget(StoredSite site) {
    sql.sql("delete from sites where token_id = ?").param(site.tokenId()).update();
  }

  public Optional<StoredSite> find(String name, Instant now) {
    return sql.sql(SITES + "where s.name = :name")
        .param("name", name)
        .params(heard(now))
        .query((row, _) -> site(row))
        .optional();
  }

  /** By name: the sites whose agents serve a team, or all for "*". */
  public List<StoredSite> list(String team, String after, int limit, Instant now) {
    return sql.sql(
            SITES
                + """
                where s.name > :after
                  and (:team = '*' or position(',' || :team || ',' in ',' || a.teams || ',') > 0)
                order by s.name limit :limit\
                """)
        .params(Map.of("team", team, "after", after, "limit", limit))
        .params(heard(now))
        .query((row, _) -> site(row))
        .list();
  }

  public List<UUID> unfinishedJobsOf(String site) {
    return sql.sql(
            """
            select id from jobs where finished_at is null
              and position(',' || ? || ',' in ',' || sites || ',') > 0\
            """)
        .param(site)
        .query((row, _) -> row.getObject(1, UUID.class))
        .list();
  }

  public Optional<SigningKey> signingKey() {
    return sql.sql("select certificate, private_key from site_authority")
        .query(SigningKey.class)
        .optional();
  }

  /** Throws a {@code DuplicateKeyException} if there is one. */
  public void addSigningKey(SigningKey key) {
    sql.sql("insert into site_authority (id, certificate, private_key) values (1, ?, ?)")
        .params(key.certificate(), key.privateKey())
        .update();
  }

  private static Map<String, ?> heard(Instant now) {
    return Map.of("heard", Timestamps.of(now.minus(AgentEntity.UNRESPONSIVE_AFTER)));
  }

  private static StoredSite site(ResultSet row) throws SQLException {
    return new StoredSite(
        new Site(
            row.getString("name"),
            row.getBoolean("connected"),
            NameSet.parse(row.getString("teams")).sorted(),
            Timestamps.read(row, "created_at"),
            Timestamps.read(row, "expires_at"),
            Timestamps.readNullable(row, "revoked_at")),
        row.getObject("token_id", UUID.class),
        row.getString("certificate"));
  }
}
