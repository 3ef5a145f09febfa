package dev.boostyard.store.models;

import dev.boostyard.api.AliasChange;
import dev.boostyard.store.Timestamps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Where aliases point, and every change to them. */
@Component
public class AliasStore {
  /** A change, and its place among all changes. */
  public record NumberedChange(long ordinal, AliasChange change) {}

  private final JdbcClient sql;

  AliasStore(JdbcClient sql) {
    this.sql = sql;
  }

  /** By name and then by alias, the version that it points to. */
  public Map<String, Map<String, Integer>> ofNames(String team, List<String> names) {
    Map<String, Map<String, Integer>> found = new HashMap<>();
    sql.sql("select name, alias, version from model_aliases where team = ? and name = any(?)")
        .param(team)
        .param(names.toArray(String[]::new))
        .query(
            row -> {
              found
                  .computeIfAbsent(row.getString("name"), _ -> new TreeMap<>())
                  .put(row.getString("alias"), row.getInt("version"));
            });
    return found;
  }

  public Map<String, Integer> ofName(String team, String name) {
    return ofNames(team, List.of(name)).getOrDefault(name, Map.of());
  }

  /** The models that any team's aliases point to, those of the names that changed last first. */
  public List<UUID> models(int limit) {
    return sql.sql(
            """
            select v.model_id from model_aliases a
            join model_versions v on v.team = a.team and v.name = a.name and v.version = a.version
            join registered_models n on n.team = a.team and n.name = a.name
            group by v.model_id order by max(n.updated_at) desc limit ?\
            """)
        .param(limit)
        .query((row, _) -> row.getObject(1, UUID.class))
        .list();
  }

  /** Makes the change and records it. Others see both or neither, once the transaction commits. */
  public void apply(String team, AliasChange change) {
    Integer target = change.toVersion();
    String ofAlias = " where team = :team and name = :name and alias = :alias";
    sql.sql(
            target == null
                ? "delete from model_aliases" + ofAlias
                : change.fromVersion() == null
                    ? "insert into model_aliases (team, name, alias, version) values (:team, :name,"
                        + " :alias, :version)"
                    : "update model_aliases set version = :version" + ofAlias)
        .params(Map.of("team", team, "name", change.name(), "alias", change.alias()))
        .param("version", target)
        .update();
    sql.sql(
            """
            insert into alias_changes
              (team, name, alias, from_version, to_version, forced, changed_by, token_id, changed_at)
            values (?, ?, ?, ?, ?, ?, ?, ?, ?)\
            """)
        .params(team, change.name(), change.alias())
        .param(change.fromVersion())
        .param(target)
        .params(change.forced(), change.changedBy(), UUID.fromString(change.tokenId()))
        .param(Timestamps.of(change.changedAt()))
        .update();
  }

  /** Of one alias or of all, newest first. */
  public List<NumberedChange> history(
      String team, String name, @Nullable String alias, long before, int limit) {
    var filter = new Filter();
    filter.add("team = ? and name = ? and ordinal < ?", team, name, before);
    if (alias != null) {
      filter.add("alias = ?", alias);
    }
    return filter
        .query(sql, "select * from alias_changes", "ordinal desc", 0, limit)
        .query(
            (row, _) ->
                new NumberedChange(
                    row.getLong("ordinal"),
                    new AliasChange(
                        name,
                        row.getString("alias"),
                        row.getObject("from_version", Integer.class),
                        row.getObject("to_version", Integer.class),
                        row.getBoolean("forced"),
                        row.getString("changed_by"),
                        row.getString("token_id"),
                        Timestamps.read(row, "changed_at"))))
        .list();
  }
}
