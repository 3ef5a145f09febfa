package dev.boostyard.store.journal;

import dev.boostyard.api.Artifact;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.Timestamps;
import dev.boostyard.store.jobs.StepState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The files that the nodes of each job's last attempt have left, and the results of our own engine.
 * Writers hold the job's lock.
 */
@Component
public class ArtifactStore {
  /** An artifact, and its place in the order by rank and arrival. */
  public record NumberedArtifact(long position, Artifact artifact) {}

  /** What one node has stored. */
  public record Usage(int files, long bytes) {}

  /** A file whose job or attempt is gone. */
  public record Orphan(long ordinal, BlobRef file) {}

  /** The rank of results, which belong to the job and to none of its nodes. No list has them. */
  public static final int RESULTS = -1;

  private static final long POSITIONS_PER_RANK = 1L << 48;

  private final JdbcClient sql;

  ArtifactStore(JdbcClient sql) {
    this.sql = sql;
  }

  public void add(UUID job, int rank, String path, BlobRef file, Instant now) {
    sql.sql(
            """
            insert into artifacts (job_id, node_rank, path, file_key, file_size, file_hash, created_at)
            values (?, ?, ?, ?, ?, ?, ?)\
            """)
        .params(job, rank, path, file.key(), file.size(), file.hash(), Timestamps.of(now))
        .update();
  }

  public Optional<BlobRef> find(UUID job, int rank, String path) {
    return sql.sql("select * from artifacts where job_id = ? and node_rank = ? and path = ?")
        .params(job, rank, path)
        .query((row, _) -> file(row))
        .optional();
  }

  /** Of all a node's files but one, which is being sent and may have been before. */
  public Usage usageBeside(UUID job, int rank, String path) {
    return sql.sql(
            """
            select count(*), coalesce(sum(file_size), 0) from artifacts
            where job_id = ? and node_rank = ? and path <> ?\
            """)
        .params(job, rank, path)
        .query((row, _) -> new Usage(row.getInt(1), row.getLong(2)))
        .single();
  }

  /** Those of one rank, or of all if it is negative. */
  public List<NumberedArtifact> list(UUID job, int rank, long after, int limit) {
    return sql.sql(
            """
            select * from artifacts
            where job_id = :job and (:rank < 0 or node_rank = :rank)
              and (node_rank > :lastRank or (node_rank = :lastRank and ordinal > :lastOrdinal))
            order by node_rank, ordinal limit :limit\
            """)
        .params(Map.of("job", job, "rank", rank, "limit", limit))
        .param("lastRank", after / POSITIONS_PER_RANK)
        .param("lastOrdinal", after % POSITIONS_PER_RANK)
        .query((row, _) -> numbered(row))
        .list();
  }

  /** Makes orphans of a job's files. */
  public void abandon(UUID job) {
    sql.sql("update artifacts set job_id = null where job_id = ?").param(job).update();
  }

  public List<Orphan> someOrphans() {
    return sql.sql("select * from artifacts where job_id is null limit 1000")
        .query((row, _) -> new Orphan(row.getLong("ordinal"), file(row)))
        .list();
  }

  public void forget(Orphan orphan) {
    sql.sql("delete from artifacts where ordinal = ?").param(orphan.ordinal()).update();
  }

  private static NumberedArtifact numbered(ResultSet row) throws SQLException {
    int rank = row.getInt("node_rank");
    BlobRef file = file(row);
    return new NumberedArtifact(
        rank * POSITIONS_PER_RANK + row.getLong("ordinal"),
        new Artifact(
            StepState.nameOf(rank),
            row.getString("path"),
            file.size(),
            file.hash(),
            Timestamps.read(row, "created_at")));
  }

  private static BlobRef file(ResultSet row) throws SQLException {
    return new BlobRef(
        row.getString("file_key"), row.getLong("file_size"), row.getString("file_hash"));
  }
}
