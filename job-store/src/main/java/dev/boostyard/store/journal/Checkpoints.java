package dev.boostyard.store.journal;

import java.util.List;
import java.util.Optional;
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

  /** Parts of a job that no longer count, with both ends included. */
  private record Discarded(long ordinal, UUID jobId, long fromPart, long toPart) {}

  private final JdbcClient sql;
  private final JobRows rows;

  Checkpoints(JdbcClient sql, JobRows rows) {
    this.sql = sql;
    this.rows = rows;
  }

  /** The next few parts of the checkpoints up to a round. */
  public List<NumberedPart> read(UUID job, int upToRound, long afterOrdinal) {
    return sql.sql(
            """
            select ordinal, first_round, last_round, data, is_last from checkpoint_parts p
            where job_id = ? and ordinal > ? and last_round <= ? and not exists (
              select 1 from discarded_checkpoints d
              where d.job_id = p.job_id and p.ordinal between d.from_part and d.to_part)
            order by job_id, ordinal limit 16\
            """)
        .params(job, afterOrdinal, upToRound)
        .query(
            (row, _) ->
                new NumberedPart(
                    row.getLong(1),
                    new Part(row.getInt(2), row.getInt(3), row.getBytes(4), row.getBoolean(5))))
        .list();
  }

  /**
   * Makes the checkpoints after a round count no more, in the caller's transaction. That deletes
   * only the first few parts, and leaves the rest to {@link #deleteDiscarded}.
   */
  public void discardAfter(UUID job, int round) {
    long from = (round == 0 ? 0 : lastPart(job, round)) + 1;
    long to = lastPart(job, Integer.MAX_VALUE);
    long next = from > to ? from : rows.deleteSome(JobRows.Table.CHECKPOINTS, job, from, to);
    if (next <= to) {
      sql.sql("insert into discarded_checkpoints (job_id, from_part, to_part) values (?, ?, ?)")
          .params(job, next, to)
          .update();
    }
  }

  /** Deletes one discarded range in many transactions, and says whether there was any. */
  public boolean deleteDiscarded() {
    Optional<Discarded> next =
        sql.sql("select * from discarded_checkpoints order by ordinal limit 1")
            .query(Discarded.class)
            .optional();
    next.ifPresent(
        range -> {
          rows.delete(JobRows.Table.CHECKPOINTS, range.jobId(), range.fromPart(), range.toPart());
          sql.sql("delete from discarded_checkpoints where ordinal = ?")
              .param(range.ordinal())
              .update();
        });
    return next.isPresent();
  }

  private long lastPart(UUID job, int upToRound) {
    return sql.sql(
            """
            select ordinal from checkpoint_parts where job_id = ? and last_round <= ?
            order by job_id desc, ordinal desc limit 1\
            """)
        .params(job, upToRound)
        .query((row, _) -> row.getLong(1))
        .optional()
        .orElse(0L);
  }
}
