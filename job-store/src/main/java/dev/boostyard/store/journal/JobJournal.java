package dev.boostyard.store.journal;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Curve;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.LogLine;
import dev.boostyard.store.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What a job only ever appends to: its log, its metrics and its events. */
@Component
public class JobJournal {
  /**
   * One metric after one round.
   *
   * @param round for users' code, the number of the report
   * @param namedRound the round that such a report named
   * @param value null if it is undefined
   */
  public record Measurement(
      int round,
      @Nullable Integer namedRound,
      int ordinal,
      String set,
      String metric,
      @Nullable Double value) {}

  /** An event, and its place among all events. */
  public record NumberedEvent(long ordinal, JobEvent event) {}

  /** The number of a log's last line, and whether no other will ever follow. */
  public record LogEnd(long lastLine, boolean isFinal) {}

  private final JdbcTemplate batches;
  private final JdbcClient sql;

  JobJournal(JdbcTemplate batches, JdbcClient sql) {
    this.batches = batches;
    this.sql = sql;
  }

  public JournalBatch newBatch() {
    return new JournalBatch(batches);
  }

  /** Empty once the job has been deleted. */
  public Optional<LogEnd> logEnd(UUID job, Instant now) {
    return Optional.ofNullable(logEnds(List.of(job), now).get(job));
  }

  /** Deleted jobs are left out. */
  public Map<UUID, LogEnd> logEnds(Collection<UUID> jobs, Instant now) {
    Map<UUID, LogEnd> ends = new HashMap<>();
    sql.sql(
            """
            select id, log_lines, finished_at is not null and coalesce(logs_close_at <= ?, true)
            from jobs where id = any(?)\
            """)
        .param(Timestamps.of(now))
        .param(jobs.toArray(UUID[]::new))
        .query(
            row -> {
              ends.put(row.getObject(1, UUID.class), new LogEnd(row.getLong(2), row.getBoolean(3)));
            });
    return ends;
  }

  /** The next lines of one step, or of all. */
  public List<LogLine> log(UUID job, @Nullable String step, long after, int limit) {
    // Ordering by the whole key lets H2 read the index in order instead of sorting the log.
    return sql.sql(
            """
            select * from log_lines
            where job_id = :job and line_number > :after and (:step = '' or step = :step)
            order by job_id, line_number limit :limit\
            """)
        .params(
            Map.of(
                "job", job, "after", after, "step", requireNonNullElse(step, ""), "limit", limit))
        .query(
            (row, _) ->
                new LogLine(
                    row.getLong("line_number"),
                    Timestamps.read(row, "logged_at"),
                    row.getInt("attempt"),
                    row.getString("step"),
                    row.getString("level"),
                    row.getString("line")))
        .list();
  }

  public void deleteMetrics(UUID job) {
    sql.sql("delete from metrics where job_id = ?").param(job).update();
  }

  public long countMetrics(UUID job, int afterRound) {
    return sql.sql("select count(*) from metrics where job_id = ? and round_number > ?")
        .params(job, afterRound)
        .query(Long.class)
        .single();
  }

  /** By set and metric, the value after each round. */
  public Map<String, Map<String, List<@Nullable Double>>> metrics(UUID job) {
    return metrics(job, 0);
  }

  /** The same, for the rounds after one. */
  public Map<String, Map<String, List<@Nullable Double>>> metrics(UUID job, int afterRound) {
    Map<String, Map<String, List<@Nullable Double>>> sets = new LinkedHashMap<>();
    forEachMetric(
        job,
        afterRound,
        row -> {
          sets.computeIfAbsent(row.getString("set_name"), _ -> new LinkedHashMap<>())
              .computeIfAbsent(row.getString("metric_name"), _ -> new ArrayList<>())
              .add(row.getObject("metric_value", Double.class));
        });
    return sets;
  }

  /** The same in one list, each value with its round. */
  public List<Curve> curves(UUID job, int afterRound) {
    Map<String, Map<String, Curve>> sets = new LinkedHashMap<>();
    forEachMetric(
        job,
        afterRound,
        row -> {
          String set = row.getString("set_name");
          Curve curve =
              sets.computeIfAbsent(set, _ -> new LinkedHashMap<>())
                  .computeIfAbsent(
                      row.getString("metric_name"),
                      metric -> new Curve(set, metric, new ArrayList<>(), new ArrayList<>()));
          curve
              .rounds()
              .add(
                  requireNonNullElse(
                      row.getObject("named_round", Integer.class), row.getInt("round_number")));
          curve.values().add(row.getObject("metric_value", Double.class));
        });
    return sets.values().stream().flatMap(curves -> curves.values().stream()).toList();
  }

  private void forEachMetric(UUID job, int afterRound, RowCallbackHandler action) {
    sql.sql(
            "select * from metrics where job_id = ? and round_number > ? order by round_number,"
                + " ordinal")
        .params(job, afterRound)
        .query(action);
  }

  public void appendEvent(UUID job, JobEvent event) {
    sql.sql(
            "insert into job_events (job_id, happened_at, attempt, reason, message, step) values"
                + " (?, ?, ?, ?, ?, ?)")
        .params(job, Timestamps.of(event.time()), event.attempt(), event.reason(), event.message())
        .param(event.step())
        .update();
  }

  public List<String> messagesOfEvents(UUID job, String reason) {
    return sql.sql("select message from job_events where job_id = ? and reason = ?")
        .params(job, reason)
        .query((row, _) -> row.getString(1))
        .list();
  }

  public List<NumberedEvent> events(UUID job, long after, int limit) {
    return sql.sql(
            "select * from job_events where job_id = ? and ordinal > ? order by ordinal limit ?")
        .params(job, after, limit)
        .query(
            (row, _) ->
                new NumberedEvent(
                    row.getLong("ordinal"),
                    new JobEvent(
                        Timestamps.read(row, "happened_at"),
                        row.getInt("attempt"),
                        row.getString("reason"),
                        row.getString("message"),
                        row.getString("step"))))
        .list();
  }
}
