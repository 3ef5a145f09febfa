package dev.boostyard.service.agents;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.jobs.reports.NodeReports;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.agents.AgentEntity;
import dev.boostyard.store.agents.AgentRepository;
import dev.boostyard.store.queue.ClusterQueries;
import dev.boostyard.store.queue.QueueQueries;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Lets one stream at a time write for an agent, and keeps the agent's lease while it does. */
@Service
@Transactional
public class Leases {
  /** How long a silent agent keeps its nodes. */
  public static final Duration LENGTH = Duration.ofSeconds(15);

  /** How long an agent that has dropped its stream has to dial again. */
  public static final Duration TO_RECONNECT = Duration.ofMillis(1200);

  /** What has come up an agent's stream, to be stored. */
  public record News(AgentStream stream, List<Report> reports, boolean draining) {}

  private final AgentRepository agents;
  private final ClusterQueries cluster;
  private final QueueQueries queue;
  private final NodeReports reports;
  private final JobLedger ledger;
  private final Wakeups wakeups;
  private final Clock clock;

  Leases(
      AgentRepository agents,
      ClusterQueries cluster,
      QueueQueries queue,
      NodeReports reports,
      JobLedger ledger,
      Wakeups wakeups,
      Clock clock) {
    this.agents = agents;
    this.cluster = cluster;
    this.queue = queue;
    this.reports = reports;
    this.ledger = ledger;
    this.wakeups = wakeups;
    this.clock = clock;
  }

  /** Hands the agent to a new stream, and returns the number of its last stored report. */
  public long open(AgentStream stream, boolean draining) {
    AgentEntity agent = agents.findLockedByName(stream.agent()).orElse(null);
    if (agent == null
        || !agent.instanceId().equals(stream.instanceId())
        || !agent.offer().teams().equals(stream.offer().teams())) {
      if (agent != null) {
        retire(agent, stream);
      }
      agent = agents.save(stream.newAgent());
    }
    agent.connect(stream.id(), stream.tokenId());
    agent.setDraining(draining);
    agent.renewLease(clock.instant(), LENGTH);
    wakeups.afterCommit(new Wakeups.QueueChanged());
    return agent.acknowledgedSequence();
  }

  /** Renews the lease and stores the reports not yet stored. Returns the number of the last. */
  public long store(News news) {
    AgentEntity agent = lockIfOwned(news.stream()).orElseThrow(Leases::takenOver);
    reports.store(agent.name(), unstored(agent, news));
    return acknowledge(agent, news);
  }

  /**
   * The same for many streams, without waiting for a lock. What would have to wait is left out.
   *
   * @return by stream, the number of its last stored report
   */
  public Map<UUID, Long> storeFree(List<News> all) {
    String[] names = all.stream().map(news -> news.stream().agent()).toArray(String[]::new);
    Map<String, AgentEntity> locked = Maps.uniqueIndex(agents.lockFree(names), AgentEntity::name);
    Map<String, News> owned = new HashMap<>();
    Map<String, List<Report>> unstored = new HashMap<>();
    for (News news : all) {
      AgentEntity agent = locked.get(news.stream().agent());
      if (agent != null && agent.acceptsWritesFrom(news.stream().id())) {
        owned.put(agent.name(), news);
        unstored.put(agent.name(), unstored(agent, news));
      }
    }
    Map<UUID, Long> stored = new HashMap<>();
    for (String name : reports.storeFree(unstored)) {
      News news = requireNonNull(owned.get(name));
      stored.put(news.stream().id(), acknowledge(requireNonNull(locked.get(name)), news));
    }
    return stored;
  }

  private static List<Report> unstored(AgentEntity agent, News news) {
    List<Report> fresh = new ArrayList<>();
    long last = agent.acknowledgedSequence();
    for (Report report : news.reports()) {
      if (report.getSequence() > last) {
        fresh.add(report);
        last = report.getSequence();
      }
    }
    return fresh;
  }

  private long acknowledge(AgentEntity agent, News news) {
    news.reports().forEach(report -> agent.acknowledge(report.getSequence()));
    agent.setDraining(news.draining());
    agent.renewLease(clock.instant(), LENGTH);
    return agent.acknowledgedSequence();
  }

  /** Notes the end of a stream, after which the agent's nodes are lost unless it dials in time. */
  public void close(AgentStream stream, Duration toReconnect) {
    lockIfOwned(stream).ifPresent(agent -> agent.disconnect(clock.instant().plus(toReconnect)));
  }

  static StatusRuntimeException takenOver() {
    return Status.ABORTED
        .withDescription("a newer stream speaks for this agent")
        .asRuntimeException();
  }

  private Optional<AgentEntity> lockIfOwned(AgentStream stream) {
    return agents
        .findLockedByName(stream.agent())
        .filter(agent -> agent.acceptsWritesFrom(stream.id()));
  }

  /** Frees an agent's name for a new process. The old one's nodes have died with it. */
  private void retire(AgentEntity earlier, AgentStream stream) {
    if (earlier.isConnected(clock.instant())) {
      throw nameInUse(earlier);
    }
    // Or a node that is being placed on the old process would reach the new one.
    queue.lock();
    List<ClusterQueries.LiveNode> nodes = cluster.nodesOn(earlier.name());
    // Knowing its name must not let one team end the nodes of another's agent.
    if (!nodes.isEmpty() && !earlier.usesToken(stream.tokenId())) {
      throw nameInUse(earlier);
    }
    nodes.stream()
        .sorted(Comparator.comparing(ClusterQueries.LiveNode::jobId, JobLedger.lockOrder()))
        .forEachOrdered(
            node ->
                ledger.apply(
                    node.jobId(),
                    Change.NodeFailed.withAgent(node, earlier.isDraining(), "was restarted")));
  }

  private static StatusRuntimeException nameInUse(AgentEntity agent) {
    return Status.ALREADY_EXISTS
        .withDescription(
            "another agent named '%s' is connected; choose another --name".formatted(agent.name()))
        .asRuntimeException();
  }
}
