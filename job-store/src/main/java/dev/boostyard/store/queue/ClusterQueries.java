package dev.boostyard.store.queue;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.Timestamps;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.jobs.StepState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * Questions that span jobs, steps and agents. The answers are hints until a job's row is locked.
 */
@Component
public class ClusterQueries {
  /** A job, and its current attempt. */
  public record JobAttempt(UUID id, int attempt) {}

  /** A node that has been placed and has not ended. */
  public record LiveNode(
      UUID jobId, int attempt, int nodeRank, String agent, boolean knowsTracker, boolean isRelay) {
    public String step() {
      return StepState.nameOf(nodeRank, isRelay);
    }
  }

  /**
   * A live node whose agent is not being heard.
   *
   * @param settleBy when its attempt settles, if a peer has failed
   */
  public record SilentNode(
      LiveNode node,
      Instant lastHeardAt,
      Instant leaseEndsAt,
      boolean draining,
      @Nullable Instant settleBy) {}

  static final String LIVE_STEPS =
      " from steps s join jobs j on j.id = s.job_id where s.status in ('PENDING', 'RUNNING') ";
  static final String IS_RELAY = " coalesce(s.node_rank = j.relay_rank, false) as is_relay";

  private static final String LIVE_NODE =
      "select s.job_id, j.attempt, s.node_rank, s.agent, j.tracker_port is not null and not"
          + " j.preparing,"
          + IS_RELAY;

  private final JdbcClient sql;

  ClusterQueries(JdbcClient sql) {
    this.sql = sql;
  }

  /** What the nodes of each of these agents have reserved. Idle agents are left out. */
  public Map<String, Capacity> usageOf(Collection<String> agents) {
    Map<String, Capacity> usage = new HashMap<>();
    sql.sql(
            """
            select s.agent, count(*),
              sum(case when s.node_rank = j.relay_rank then ? else j.cpu end),
              sum(case when s.node_rank = j.relay_rank then ? else j.reserved_bytes end),
              sum(case when s.node_rank = j.relay_rank then 0 else j.gpu end)\
            """
                + LIVE_STEPS
                + "and s.agent = any(?) group by s.agent")
        .params(NodeNeeds.RELAY.cpu(), NodeNeeds.RELAY.memoryBytes())
        .param(agents.toArray(String[]::new))
        .query(
            row -> {
              usage.put(
                  row.getString(1),
                  new Capacity(row.getInt(2), row.getInt(3), row.getLong(4), row.getInt(5)));
            });
    return usage;
  }

  public List<LiveNode> nodesOn(String agent) {
    return sql.sql(LIVE_NODE + LIVE_STEPS + "and s.agent = ? order by j.ordinal, s.node_rank")
        .param(agent)
        .query((row, _) -> liveNode(row))
        .list();
  }

  public List<LiveNode> liveNodes() {
    return sql.sql(LIVE_NODE + LIVE_STEPS).query((row, _) -> liveNode(row)).list();
  }

  /** Also those whose agent has no stream. */
  public List<SilentNode> nodesNotHeardSince(Instant time) {
    return sql.sql(
            LIVE_NODE
                + """
                , a.last_heard_at, a.lease_ends_at, a.draining, j.settle_by
                from agents a join steps s on s.agent = a.name join jobs j on j.id = s.job_id
                where (a.connection_id is null or a.last_heard_at <= ?)
                  and s.status in ('PENDING', 'RUNNING')\
                """)
        .param(Timestamps.of(time))
        .query(
            (row, _) ->
                new SilentNode(
                    liveNode(row),
                    Timestamps.read(row, "last_heard_at"),
                    Timestamps.read(row, "lease_ends_at"),
                    row.getBoolean("draining"),
                    Timestamps.readNullable(row, "settle_by")))
        .list();
  }

  /** The jobs that must settle, or have reached their deadline. */
  public List<JobAttempt> jobsDue(Instant now) {
    return sql.sql("select id, attempt from jobs where due_at <= ? limit 100")
        .param(Timestamps.of(now))
        .query(JobAttempt.class)
        .list();
  }

  /** Those of the jobs that have neither ended nor been deleted. */
  public Set<UUID> unfinished(Collection<UUID> jobs) {
    return sql.sql("select id from jobs where id = any(?) and finished_at is null")
        .param(jobs.toArray(UUID[]::new))
        .query((row, _) -> row.getObject(1, UUID.class))
        .set();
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

  /**
   * Renews the leases of agents, given with their streams, in two statements however many they are.
   * One whose row is locked is skipped, since whoever holds it renews it.
   *
   * @return the agents that another stream now speaks for
   */
  @Transactional
  public Set<String> renewLeases(Map<String, UUID> connections, Instant now, Duration lease) {
    List<String> owned = new ArrayList<>();
    Set<String> takenOver = new HashSet<>();
    sql.sql("select name, connection_id from agents where name = any(?) for update skip locked")
        .param(connections.keySet().toArray(String[]::new))
        .query(
            row -> {
              String name = row.getString(1);
              boolean same = Objects.equals(connections.get(name), row.getObject(2, UUID.class));
              (same ? owned : takenOver).add(name);
            });
    sql.sql("update agents set last_heard_at = ?, lease_ends_at = ? where name = any(?)")
        .params(Timestamps.of(now), Timestamps.of(now.plus(lease)))
        .param(owned.toArray(String[]::new))
        .update();
    return takenOver;
  }

  public void forgetIdleAgentsNotHeardSince(Instant time) {
    sql.sql(
            "delete from agents where last_heard_at < ? and name not in (select s.agent"
                + LIVE_STEPS
                + ")")
        .param(Timestamps.of(time))
        .update();
  }

  public List<UUID> someJobsEndedBefore(Instant time) {
    return sql.sql("select id from jobs where finished_at < ? limit 100")
        .param(Timestamps.of(time))
        .query((row, _) -> row.getObject(1, UUID.class))
        .list();
  }

  private static LiveNode liveNode(ResultSet row) throws SQLException {
    return new LiveNode(
        row.getObject(1, UUID.class),
        row.getInt(2),
        row.getInt(3),
        row.getString(4),
        row.getBoolean(5),
        row.getBoolean(6));
  }
}
