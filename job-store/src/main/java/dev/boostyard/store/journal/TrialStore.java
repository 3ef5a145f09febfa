package dev.boostyard.store.journal;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Trial;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The trials that searches have ended. Writers hold the job's lock. */
@Component
public class TrialStore {
  private final JdbcClient sql;

  TrialStore(JdbcClient sql) {
    this.sql = sql;
  }

  /** False if the job has a trial of that number already. */
  public boolean add(UUID job, int attempt, Trial trial) {
    boolean isNew =
        sql.sql("select count(*) from trials where job_id = ? and trial_number = ?")
                .params(job, trial.number())
                .query(Integer.class)
                .single()
            == 0;
    if (isNew) {
      sql.sql("insert into trials (job_id, trial_number, attempt, trial_json) values (?, ?, ?, ?)")
          .params(job, trial.number(), attempt, ApiJson.mapper().writeValueAsString(trial))
          .update();
    }
    return isNew;
  }

  /** The next trials after a number. */
  public List<Trial> list(UUID job, long after, int limit) {
    return listJson(job, Integer.MAX_VALUE, after, limit).stream()
        .map(json -> ApiJson.mapper().readValue(json, Trial.class))
        .toList();
  }

  /** The same as {@link #list}, unparsed, and of the attempts before one. */
  public List<String> listJson(UUID job, int beforeAttempt, long after, int limit) {
    return sql.sql(
            """
            select trial_json from trials
            where job_id = ? and attempt < ? and trial_number > ?
            order by job_id, trial_number limit ?\
            """)
        .params(job, beforeAttempt, after, limit)
        .query((row, _) -> row.getString(1))
        .list();
  }

  /** The bytes of JSON that {@link #list} would read. */
  public long sizeOf(UUID job, long after, int limit) {
    return sql.sql(
            """
            select coalesce(sum(bytes), 0) from (
              select octet_length(trial_json) bytes from trials where job_id = ? and trial_number > ?
              order by job_id, trial_number limit ?) page\
            """)
        .params(job, after, limit)
        .query(Long.class)
        .single();
  }

  public void deleteAll(UUID job) {
    sql.sql("delete from trials where job_id = ?").param(job).update();
  }
}
