package dev.boostyard.store.models;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.store.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The registered names. Whoever changes one, or its versions or aliases, holds the {@link #lock}.
 */
@Component
public class NameStore {
  /** What names can be sorted by. */
  public enum Key {
    UPDATED,
    CREATED,
    NAME
  }

  /** A name that has versions. */
  public record Row(
      String name,
      Notes notes,
      int latestVersion,
      int versionCount,
      Instant createdAt,
      Instant updatedAt) {}

  private static final String VERSIONS =
      " from model_versions v where v.team = n.team and v.name = n.name)";

  private static final String HAS_VERSIONS = "exists (select 1" + VERSIONS;

  private static final String SELECT =
      "select n.*, (select max(version)%s latest, (select count(*)%s versions from registered_models n"
          .formatted(VERSIONS, VERSIONS);

  private final JdbcClient sql;

  NameStore(JdbcClient sql) {
    this.sql = sql;
  }

  /**
   * Waits for all other changes to the registry, and holds off new ones until the transaction ends.
   * A name's own row would not do, since its first two versions may come at once. Lock a model's
   * row before this, and never after.
   */
  public void lock() {
    var _ = sql.sql("select id from registry_lock for update").query(Integer.class).single();
  }

  public Optional<Row> find(String team, String name) {
    return sql.sql(SELECT + " where team = ? and name = ? and " + HAS_VERSIONS)
        .params(team, name)
        .query((row, _) -> read(row))
        .optional();
  }

  public List<Row> list(
      String team, RegistryQuery query, Ordering<Key> ordering, long offset, int limit) {
    var filter = new Filter();
    filter.add("team = ? and " + HAS_VERSIONS, team);
    if (query.search() != null) {
      filter.add(
          "position(lower(?) in lower(name || ' ' || description || ' ' || tags_json)) > 0",
          query.search());
    }
    for (String tag : requireNonNullElse(query.tag(), List.<String>of())) {
      filter.add("position(? in tags_json) > 0", asJson(tag));
    }
    if (query.alias() != null) {
      filter.add(
          "exists (select 1 from model_aliases a where a.team = n.team and a.name = n.name and"
              + " a.alias = ?)",
          query.alias());
    }
    String order =
        switch (ordering.key()) {
          case UPDATED -> ordering.by("updated_at", "name");
          case CREATED -> ordering.by("created_at", "name");
          case NAME -> ordering.by("lower(name)", "name");
        };
    return filter.query(sql, SELECT, order, offset, limit).query((row, _) -> read(row)).list();
  }

  /**
   * KEY=VALUE or KEY as tags_json spells it. No value can hold that, since its quotes are escaped.
   */
  private static String asJson(String tag) {
    String[] parts = tag.split("=", 2);
    return ApiJson.mapper().writeValueAsString(parts[0])
        + ":"
        + (parts.length == 1 ? "\"" : ApiJson.mapper().writeValueAsString(parts[1]));
  }

  /** Takes the name's next number. A name without versions starts afresh but for that. */
  public int takeNextVersion(String team, String name, Instant now) {
    Map<String, Object> values = Map.of("team", team, "name", name, "now", Timestamps.of(now));
    String ofName = " where team = :team and name = :name";
    int last =
        sql.sql("select last_version from registered_models" + ofName)
            .params(values)
            .query((row, _) -> row.getInt(1))
            .optional()
            .orElse(0);
    if (find(team, name).isEmpty()) {
      sql.sql("delete from registered_models" + ofName).params(values).update();
      sql.sql(
              """
              insert into registered_models
                (team, name, description, tags_json, last_version, called_by_position, created_at, updated_at)
              values (:team, :name, '', '{}', 0, false, :now, :now)\
              """)
          .params(values)
          .update();
    }
    sql.sql("update registered_models set last_version = :next, updated_at = :now" + ofName)
        .params(values)
        .param("next", last + 1)
        .update();
    return last + 1;
  }

  public void setNotes(String team, String name, Notes notes) {
    sql.sql(
            "update registered_models set description = ?, tags_json = ? where team = ? and name ="
                + " ?")
        .params(notes.description(), notes.tagsJson(), team, name)
        .update();
  }

  public void setUpdatedAt(String team, String name, Instant now) {
    sql.sql("update registered_models set updated_at = ? where team = ? and name = ?")
        .params(Timestamps.of(now), team, name)
        .update();
  }

  /** Notes that some caller sends features by position. This alone needs no lock. */
  public void setCalledByPosition(String team, String name) {
    sql.sql("update registered_models set called_by_position = true where team = ? and name = ?")
        .params(team, name)
        .update();
  }

  public boolean isCalledByPosition(String team, String name) {
    return sql.sql("select called_by_position from registered_models where team = ? and name = ?")
        .params(team, name)
        .query((row, _) -> row.getBoolean(1))
        .optional()
        .orElse(false);
  }

  private static Row read(ResultSet row) throws SQLException {
    return new Row(
        row.getString("name"),
        Notes.read(row),
        row.getInt("latest"),
        row.getInt("versions"),
        Timestamps.read(row, "created_at"),
        Timestamps.read(row, "updated_at"));
  }
}
