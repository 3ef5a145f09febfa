package dev.boostyard.store.journal;

import dev.boostyard.store.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The folders for which jobs that score have staged parts, or may yet. */
@Component
public class DestinationStore {
  /** A destination whose job has ended. */
  public record Ended(UUID jobId, String team, String location, Instant endedAt) {}

  private final JdbcClient sql;

  DestinationStore(JdbcClient sql) {
    this.sql = sql;
  }

  /** Throws {@link org.springframework.dao.DuplicateKeyException} if the location is in use. */
  public void claim(UUID job, String team, String location) {
    sql.sql("insert into destinations (job_id, team, location, claimed) values (?, ?, ?, ?)")
        .params(job, team, location, location)
        .update();
  }

  /** Whether an unfinished job writes there. */
  public boolean isInUse(String location) {
    return sql.sql("select count(*) from destinations where claimed = ?")
            .param(location)
            .query(Integer.class)
            .single()
        > 0;
  }

  public void noteEnd(UUID job, Instant now) {
    sql.sql("update destinations set ended_at = ?, claimed = null where job_id = ?")
        .params(Timestamps.of(now), job)
        .update();
  }

  public List<Ended> endedBefore(Instant time) {
    return sql.sql("select job_id, team, location, ended_at from destinations where ended_at < ?")
        .param(Timestamps.of(time))
        .query(Ended.class)
        .list();
  }

  public void forget(UUID job) {
    sql.sql("delete from destinations where job_id = ?").param(job).update();
  }
}
