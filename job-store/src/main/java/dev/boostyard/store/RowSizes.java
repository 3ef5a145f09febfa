package dev.boostyard.store;

import dev.boostyard.api.JobStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Tells how large a team's rows are without loading them, since a single one may have megabytes.
 */
@Component
public class RowSizes {
  /** A row's place in its list, and the bytes of its JSON. */
  public record Size(long ordinal, long bytes) {}

  /** The rows of one list. */
  public interface Listing {
    /** Newest first. */
    List<Size> before(long ordinal, int limit);
  }

  private final JdbcClient sql;

  RowSizes(JdbcClient sql) {
    this.sql = sql;
  }

  public Listing ofDatasets(String team) {
    return of("datasets", "octet_length(description_json)", "", Map.of("team", team));
  }

  /** Of the jobs with this status, if any, whose names contain {@code search} in any case. */
  public Listing ofJobs(String team, @Nullable JobStatus status, String search) {
    return of(
        "jobs",
        "octet_length(spec_json) + octet_length(params_json) + coalesce(octet_length(trials_json),"
            + " 0)",
        (status == null ? "" : " and status = :status")
            + (search.isEmpty() ? "" : " and position(upper(:search) in upper(name)) > 0"),
        Map.of("team", team, "status", status == null ? "" : status.name(), "search", search));
  }

  private Listing of(String table, String bytes, String filter, Map<String, String> values) {
    String query =
        "select ordinal, %s from %s where team = :team and ordinal < :before%s order by ordinal desc limit :limit"
            .formatted(bytes, table, filter);
    return (ordinal, limit) ->
        sql.sql(query)
            .params(values)
            .param("before", ordinal)
            .param("limit", limit)
            .query((row, _) -> new Size(row.getLong(1), row.getLong(2)))
            .list();
  }
}
