package dev.boostyard.store.journal;

import dev.boostyard.api.LogLine;
import dev.boostyard.store.Timestamps;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlParameterValue;

/** Log lines, metrics and checkpoints to insert. Those of any number of jobs take three batches. */
public final class JournalBatch {
  private final JdbcTemplate sql;
  private final List<Object[]> lines = new ArrayList<>();
  private final List<Object[]> metrics = new ArrayList<>();
  private final List<Object[]> checkpoints = new ArrayList<>();

  JournalBatch(JdbcTemplate sql) {
    this.sql = sql;
  }

  public void add(UUID job, LogLine line) {
    lines.add(
        new Object[] {
          job,
          line.number(),
          Timestamps.of(line.time()),
          line.attempt(),
          line.step(),
          line.level(),
          line.text()
        });
  }

  public void add(UUID job, JobJournal.Measurement metric) {
    metrics.add(
        new Object[] {
          job,
          metric.round(),
          new SqlParameterValue(Types.INTEGER, metric.namedRound()),
          metric.ordinal(),
          metric.set(),
          metric.metric(),
          new SqlParameterValue(Types.DOUBLE, metric.value())
        });
  }

  public void add(UUID job, Checkpoints.Part part) {
    checkpoints.add(
        new Object[] {job, part.firstRound(), part.lastRound(), part.last(), part.data()});
  }

  /** Inserts what has been added since the last call, in the current transaction. */
  public void write() {
    insert(lines, "log_lines (job_id, line_number, logged_at, attempt, step, level, line)");
    insert(
        metrics,
        "metrics (job_id, round_number, named_round, ordinal, set_name, metric_name,"
            + " metric_value)");
    insert(checkpoints, "checkpoint_parts (job_id, first_round, last_round, is_last, data)");
  }

  private void insert(List<Object[]> rows, String target) {
    if (!rows.isEmpty()) {
      String values = "?" + ", ?".repeat(rows.getFirst().length - 1);
      sql.batchUpdate("insert into " + target + " values (" + values + ")", rows);
      rows.clear();
    }
  }
}
