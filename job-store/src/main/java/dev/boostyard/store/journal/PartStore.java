package dev.boostyard.store.journal;

import dev.boostyard.api.OutputPart;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The parts that jobs that score have finished. Writers hold the job's lock. */
@Component
public class PartStore {
  private final JdbcClient sql;

  PartStore(JdbcClient sql) {
    this.sql = sql;
  }

  public void add(UUID job, int attempt, OutputPart part) {
    sql.sql(
            """
            insert into output_parts
              (job_id, part_number, attempt, name, row_count, file_size, file_hash)
            values (?, ?, ?, ?, ?, ?, ?)\
            """)
        .params(
            job,
            part.number(),
            attempt,
            part.name(),
            part.rows(),
            part.sizeBytes(),
            part.contentHash())
        .update();
  }

  public Optional<OutputPart> find(UUID job, int number) {
    return list(job, number - 1L, 1).stream().filter(part -> part.number() == number).findAny();
  }

  /** The next parts after a number. */
  public List<OutputPart> list(UUID job, long after, int limit) {
    return sql.sql(
            """
            select part_number, name, row_count, file_size, file_hash from output_parts
            where job_id = ? and part_number > ? order by job_id, part_number limit ?\
            """)
        .params(job, after, limit)
        .query(
            (row, _) ->
                new OutputPart(
                    row.getInt(1),
                    row.getString(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getString(5)))
        .list();
  }

  /** The numbers of those that the attempts before one have finished. */
  public List<Integer> finishedBefore(UUID job, int attempt) {
    return sql.sql(
            "select part_number from output_parts where job_id = ? and attempt < ? order by"
                + " part_number")
        .params(job, attempt)
        .query((row, _) -> row.getInt(1))
        .list();
  }
}
