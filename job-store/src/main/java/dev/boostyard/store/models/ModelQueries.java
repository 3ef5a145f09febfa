package dev.boostyard.store.models;

import dev.boostyard.api.ModelQuery;
import dev.boostyard.store.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Searches a team's lasting models, without loading their rows. */
@Component
public class ModelQueries {
  /** What models can be sorted by. */
  public enum Key {
    CREATED,
    JOB,
    ROUNDS,
    SIZE
  }

  /** A model that a search found, and about how large its row is. */
  public record Match(UUID id, long ordinal, long bytes) {}

  private final JdbcClient sql;

  ModelQueries(JdbcClient sql) {
    this.sql = sql;
  }

  /** Of the models whose ordinals are below {@code before}. */
  public List<Match> find(
      String team, ModelQuery query, Ordering<Key> ordering, long before, long offset, int limit) {
    String versions = "select 1 from model_versions v where v.model_id = m.id";
    var filter = new Filter();
    filter.add("team = ? and expires_at is null and ordinal < ?", team, before);
    if (query.search() != null) {
      String text = Filter.searchable(query.search());
      filter.add(
          "position(? in search_text) > 0 or exists ("
              + versions
              + " and position(? in lower(v.name)) > 0)",
          text,
          text);
    }
    if (query.registered() != null) {
      filter.add((query.registered() ? "exists (" : "not exists (") + versions + ")");
    }
    if (query.imported() != null) {
      filter.add(query.imported() ? "job_name is null" : "job_name is not null");
    }
    if (query.objective() != null) {
      filter.add("objective = ?", Filter.searchable(query.objective()));
    }
    if (query.since() != null) {
      filter.add("created_at >= ?", Timestamps.of(query.since()));
    }
    String order =
        switch (ordering.key()) {
          case CREATED -> ordering.ascending() ? "ordinal" : "ordinal desc";
          case JOB -> ordering.by("lower(job_name)", "ordinal");
          case ROUNDS -> ordering.by("rounds", "ordinal");
          case SIZE -> ordering.by("file_size", "ordinal");
        };
    return filter
        .query(sql, "select id, ordinal, json_bytes from models m", order, offset, limit)
        .query((row, _) -> new Match(row.getObject(1, UUID.class), row.getLong(2), row.getLong(3)))
        .list();
  }

  /** Temporary models whose time is up. */
  public List<UUID> expired(Instant now) {
    return sql.sql("select id from models where expires_at <= ?")
        .param(Timestamps.of(now))
        .query((row, _) -> row.getObject(1, UUID.class))
        .list();
  }
}
