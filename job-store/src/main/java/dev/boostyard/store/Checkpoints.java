package dev.boostyard.store;

import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What a job's attempts have trained so far, in the parts in which rank 0 sent it. */
@Component
public class Checkpoints {
  /**
   * Some bytes of one checkpoint.
   *
   * @param last whether they end it
   */
  @SuppressWarnings("ArrayRecordComponent") // Only passed on.
  public record Part(int firstRound, int lastRound, byte[] data, boolean last) {}

  /** A part, and its place among all parts. */
  public record NumberedPart(long ordinal, Part part) {}

  private final JdbcClient sql;

  Checkpoints(JdbcClient sql) {
    this.sql = sql;
  }

  /** The next few parts of the checkpoints up to a round. */
  public List<NumberedPart> read(UUID job, int upToRound, long afterOrdinal) {
    return sql.sql(
            """
            select ordinal, first_round, last_round, data, is_last from checkpoint_parts
            where job_id = ? and ordinal > ? and last_round <= ? order by job_id, ordinal limit 16\
            """)
        .params(job, afterOrdinal, upToRound)
        .query(
            (row, _) ->
                new NumberedPart(
                    row.getLong(1),
                    new Part(row.getInt(2), row.getInt(3), row.getBytes(4), row.getBoolean(5))))
        .list();
  }

  public void deleteAfter(UUID job, int round) {
    sql.sql("delete from checkpoint_parts where job_id = ? and last_round > ?")
        .params(job, round)
        .update();
  }
}
