package dev.boostyard.store.models;

import dev.boostyard.api.ModelReference;
import dev.boostyard.api.RegisteredVersion;
import dev.boostyard.store.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The versions of registered names. */
@Component
public class VersionStore {
  /** A version, and about how large its model's row is. */
  public record Row(
      String name,
      int version,
      UUID model,
      long modelBytes,
      Notes notes,
      String createdBy,
      Instant createdAt) {}

  private static final String OF_NAME =
      """
      select v.*, m.json_bytes from model_versions v join models m on m.id = v.model_id
      where v.team = ? and v.name = ?\
      """;

  private final JdbcClient sql;

  VersionStore(JdbcClient sql) {
    this.sql = sql;
  }

  /** In one statement, so that an alias which moves meanwhile is found either before or after. */
  public Optional<Row> find(String team, ModelReference.Named reference) {
    return switch (reference) {
      case ModelReference.Version(String name, int version) ->
          one(" and v.version = ?", team, name, version);
      case ModelReference.Alias(String name, String alias) ->
          one(
              " and v.version = (select version from model_aliases where team = ? and name = ? and"
                  + " alias = ?)",
              team,
              name,
              team,
              name,
              alias);
      case ModelReference.Latest(String name) ->
          one(" order by v.version desc limit 1", team, name);
    };
  }

  public Optional<Row> findByModel(String team, String name, UUID model) {
    return one(" and v.model_id = ?", team, name, model);
  }

  private Optional<Row> one(String condition, Object... values) {
    return sql.sql(OF_NAME + condition).params(values).query((row, _) -> read(row)).optional();
  }

  /** Those below a number, the highest first. */
  public List<Row> list(String team, String name, long below, int limit) {
    return sql.sql(OF_NAME + " and v.version < ? order by v.version desc limit ?")
        .params(team, name, below, limit)
        .query((row, _) -> read(row))
        .list();
  }

  /** What each of these models is registered as, by name. Those without a version are left out. */
  public Map<UUID, List<RegisteredVersion>> ofModels(Collection<UUID> models) {
    Map<UUID, Map<String, RegisteredVersion>> found = new HashMap<>();
    sql.sql(
            """
            select v.model_id, v.name, v.version, a.alias from model_versions v
            left join model_aliases a on a.team = v.team and a.name = v.name and a.version = v.version
            where v.model_id = any(?) order by a.alias\
            """)
        .param(models.toArray(UUID[]::new))
        .query(
            row -> {
              int version = row.getInt("version");
              RegisteredVersion registered =
                  found
                      .computeIfAbsent(row.getObject("model_id", UUID.class), _ -> new TreeMap<>())
                      .computeIfAbsent(
                          row.getString("name"),
                          name -> new RegisteredVersion(name, version, new ArrayList<>()));
              Optional.ofNullable(row.getString("alias")).ifPresent(registered.aliases()::add);
            });
    return found.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, each -> List.copyOf(each.getValue().values())));
  }

  public List<RegisteredVersion> ofModel(UUID model) {
    return ofModels(List.of(model)).getOrDefault(model, List.of());
  }

  public void add(
      String team,
      String name,
      int version,
      UUID model,
      Notes notes,
      String createdBy,
      Instant now) {
    sql.sql(
            """
            insert into model_versions
              (team, name, version, model_id, description, tags_json, created_by, created_at)
            values (?, ?, ?, ?, ?, ?, ?, ?)\
            """)
        .params(team, name, version, model, notes.description(), notes.tagsJson(), createdBy)
        .param(Timestamps.of(now))
        .update();
  }

  public void setNotes(String team, String name, int version, Notes notes) {
    sql.sql(
            "update model_versions set description = ?, tags_json = ? where team = ? and name = ?"
                + " and version = ?")
        .params(notes.description(), notes.tagsJson(), team, name, version)
        .update();
  }

  public void delete(String team, String name, int version) {
    sql.sql("delete from model_versions where team = ? and name = ? and version = ?")
        .params(team, name, version)
        .update();
  }

  private static Row read(ResultSet row) throws SQLException {
    return new Row(
        row.getString("name"),
        row.getInt("version"),
        row.getObject("model_id", UUID.class),
        row.getLong("json_bytes"),
        Notes.read(row),
        row.getString("created_by"),
        Timestamps.read(row, "created_at"));
  }
}
