package dev.boostyard.store;

import dev.boostyard.api.Capacity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Questions that span jobs, steps and agents. The answers are hints until a job's row is locked.
 */
@Component
public class ClusterQueries {
  /** A queued job, and what each of its nodes needs. */
  public record QueuedJob(
      UUID id, int attempt, int numNodes, int cpu, long memoryBytes, String reason) {}

  /** A job, and its current attempt. */
  public record Attempt(UUID id, int attempt) {}

  /** A node that has been placed and has not ended. */
  public record LiveNode(UUID jobId, int attempt, int nodeRank, String agent) {}

  private static final String LIVE_STEPS =
      """
      from steps s join jobs j on j.id = s.job_id join agents a on a.name = s.agent
      where s.status in ('PENDING', 'RUNNING')
      """;
  private static final String LIVE_NODES =
      "select s.job_id, j.attempt, s.node_rank, s.agent " + LIVE_STEPS;

  private final JdbcClient sql;

  ClusterQueries(JdbcClient sql) {
    this.sql = sql;
  }

  /** Keeps every other scheduler out until the transaction ends. */
  public void lockScheduler() {
    sql.sql("select id from scheduler_lock for update").query(Integer.class).single();
  }

  /** Oldest first. */
  public List<QueuedJob> queue() {
    return sql.sql(
            """
            select id, attempt, num_nodes, cpu, memory_bytes, reason from jobs
            where status = 'CREATED' and started_at is null order by ordinal\
            """)
        .query(QueuedJob.class)
        .list();
  }

  /** What each busy agent's nodes have reserved. */
  public Map<String, Capacity> usageByAgent() {
    Map<String, Capacity> usage = new HashMap<>();
    sql.sql(
            "select s.agent, count(*), sum(j.cpu), sum(j.memory_bytes) "
                + LIVE_STEPS
                + "group by s.agent")
        .query(
            row -> {
              usage.put(
                  row.getString(1), new Capacity(row.getInt(2), row.getInt(3), row.getLong(4)));
            });
    return usage;
  }

  public List<LiveNode> nodesOn(String agent) {
    return sql.sql(LIVE_NODES + "and s.agent = ? order by j.ordinal, s.node_rank")
        .param(agent)
        .query(LiveNode.class)
        .list();
  }

  /** Nodes whose agent's lease has ended, or is the likely cause of a job that must now settle. */
  public List<LiveNode> nodesOnLostAgents(Instant now) {
    return sql.sql(
            LIVE_NODES
                + "and (a.lease_ends_at <= :now or (a.connection_id is null and j.settle_by <="
                + " :now))")
        .param("now", Timestamps.of(now))
        .query(LiveNode.class)
        .list();
  }

  public List<Attempt> attemptsDueToSettle(Instant now) {
    return sql.sql("select id, attempt from jobs where settle_by <= ?")
        .param(Timestamps.of(now))
        .query(Attempt.class)
        .list();
  }

  /** The name of an unfinished job that reads a dataset or a model, if there is one. */
  public Optional<String> unfinishedJobReading(UUID input) {
    return sql.sql(
            """
            select j.name from job_inputs i join jobs j on j.id = i.job_id
            where i.input_id = ? and j.finished_at is null limit 1\
            """)
        .param(input)
        .query((row, _) -> row.getString(1))
        .optional();
  }

  /** Gives every lease, and every job that waits for news, at least until the given time. */
  public void extendDeadlines(Instant until) {
    sql.sql("update jobs set settle_by = :until where settle_by < :until")
        .param("until", Timestamps.of(until))
        .update();
    sql.sql("update agents set lease_ends_at = :until where lease_ends_at < :until")
        .param("until", Timestamps.of(until))
        .update();
  }

  /** Marks every agent as having no stream. One that has is marked again by its next heartbeat. */
  public void forgetConnections() {
    sql.sql("update agents set connection_id = null").update();
  }

  public void forgetIdleAgentsNotHeardSince(Instant time) {
    sql.sql(
            "delete from agents where last_heard_at < ? and name not in (select s.agent "
                + LIVE_STEPS
                + ")")
        .param(Timestamps.of(time))
        .update();
  }
}
