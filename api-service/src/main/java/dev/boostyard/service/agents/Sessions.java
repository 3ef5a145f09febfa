package dev.boostyard.service.agents;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.boostyard.service.access.Authenticator;
import dev.boostyard.service.support.Routine;
import dev.boostyard.service.support.Turns;
import dev.boostyard.store.queue.ClusterQueries;
import io.grpc.Status;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * This replica's agent streams. What all of them need of the database each second is done here for
 * all at once, so that an idle agent costs next to nothing.
 */
@Component
public class Sessions extends Routine {
  /** Agents share this many of the pool's connections, and leave the rest to users' requests. */
  private static final int CONNECTIONS = 4;

  private final Map<UUID, AgentSession> open = new ConcurrentHashMap<>();
  private final Turns turns = new Turns(CONNECTIONS);
  private final ClusterQueries cluster;
  private final Authenticator authenticator;
  private final Clock clock;

  Sessions(ClusterQueries cluster, Authenticator authenticator, Clock clock, MeterRegistry meters) {
    super("sweep of agents");
    this.cluster = cluster;
    this.authenticator = authenticator;
    this.clock = clock;
    Gauge.builder("boostyard.agent.streams", open, Map::size).register(meters);
  }

  void add(AgentSession session) {
    open.put(session.stream().id(), session);
  }

  void remove(AgentSession session) {
    open.remove(session.stream().id());
  }

  /** Runs a session's use of the database when its turn comes. */
  <T> T inTurn(Supplier<T> work) {
    return turns.run(work);
  }

  /** Renews the lease of every agent that has been heard since the last call. */
  public void renewLeases() {
    Map<String, AgentSession> heard = new HashMap<>();
    for (AgentSession session : open.values()) {
      if (session.takeHeard()) {
        heard.put(session.stream().agent(), session);
      }
    }
    if (!heard.isEmpty()) {
      cluster
          .renewLeases(
              Maps.transformValues(heard, session -> session.stream().id()),
              clock.instant(),
              Leases.LENGTH)
          .forEach(agent -> requireNonNull(heard.get(agent)).end(Leases.takenOver().getStatus()));
    }
  }

  /** Notices what no wake-up tells of: another replica's changes, and tokens that have ended. */
  @Override
  protected void runOnce() {
    List<AgentSession> sessions = List.copyOf(open.values());
    if (sessions.isEmpty()) {
      return;
    }
    Set<UUID> ended =
        authenticator.ended(
            sessions.stream()
                .map(session -> session.stream().tokenId())
                .collect(Collectors.toSet()));
    Map<String, Set<ClusterQueries.LiveNode>> assigned =
        cluster.liveNodes().stream()
            .collect(Collectors.groupingBy(ClusterQueries.LiveNode::agent, Collectors.toSet()));
    for (AgentSession session : sessions) {
      if (ended.contains(session.stream().tokenId())) {
        session.end(
            Status.UNAUTHENTICATED.withDescription("the token has expired or been revoked"));
      } else {
        session.compareAssignments(assigned.getOrDefault(session.stream().agent(), Set.of()));
      }
    }
    dismissAgentsOfEndedJobs(sessions);
  }

  private void dismissAgentsOfEndedJobs(List<AgentSession> sessions) {
    Map<UUID, List<AgentSession>> byJob = new HashMap<>();
    for (AgentSession session : sessions) {
      UUID job = session.stream().offer().job();
      if (job != null) {
        byJob.computeIfAbsent(job, _ -> new ArrayList<>()).add(session);
      }
    }
    if (!byJob.isEmpty()) {
      byJob.keySet().removeAll(cluster.unfinished(byJob.keySet()));
      byJob.values().forEach(agents -> agents.forEach(AgentSession::dismiss));
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofMillis(500));
  }
}
