package dev.boostyard.store.journal;

import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Deletes a job's rows a few megabytes at a time. H2 keeps a copy of all that a transaction
 * deletes, and lets nobody else write meanwhile.
 */
@Component
public class JobRows {
  /** The tables in which one job can have very many rows. */
  enum Table {
    CHECKPOINTS("checkpoint_parts", "ordinal", 16),
    LOG("log_lines", "line_number", 500),
    METRICS("metrics", "round_number", 2000),
    TRIALS("trials", "trial_number", 32),
    EVENTS("job_events", "ordinal", 500);

    private final String name;
    private final String key;
    private final int rowsAtOnce;

    Table(String name, String key, int rowsAtOnce) {
      this.name = name;
      this.key = key;
      this.rowsAtOnce = rowsAtOnce;
    }
  }

  private final JdbcClient sql;

  JobRows(JdbcClient sql) {
    this.sql = sql;
  }

  /** Deletes a job that has ended. Call it outside any transaction; it is safe to repeat. */
  public void deleteJob(UUID job) {
    for (Table table : Table.values()) {
      delete(table, job, 0, Long.MAX_VALUE - 1);
    }
    sql.sql("delete from jobs where id = ?").param(job).update();
  }

  void delete(Table table, UUID job, long from, long to) {
    for (long next = from; next <= to; ) {
      next = deleteSome(table, job, next, to);
    }
  }

  /** Deletes the first rows of a range of keys, and returns the key at which the rest starts. */
  long deleteSome(Table table, UUID job, long from, long to) {
    String range =
        " from " + table.name + " where job_id = ? and " + table.key + " between ? and ?";
    long last =
        sql.sql(
                "select "
                    + table.key
                    + range
                    + " order by job_id, "
                    + table.key
                    + " limit 1 offset ?")
            .params(job, from, to, table.rowsAtOnce - 1)
            .query((row, _) -> row.getLong(1))
            .optional()
            .orElse(to);
    sql.sql("delete" + range).params(job, from, last).update();
    return last + 1;
  }
}
