package dev.boostyard.service.agents;

import dev.boostyard.api.Agent;
import dev.boostyard.api.Capacity;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.agents.AgentEntity;
import dev.boostyard.store.agents.AgentRepository;
import dev.boostyard.store.queue.ClusterQueries;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Service;

/** The agents that the service knows, and how busy they are. */
@Service
class Agents {
  private final AgentRepository agents;
  private final ClusterQueries cluster;
  private final Clock clock;

  Agents(AgentRepository agents, ClusterQueries cluster, Clock clock) {
    this.agents = agents;
    this.cluster = cluster;
    this.clock = clock;
  }

  Page<Agent> list(Caller caller, PageRequest request) {
    List<AgentEntity> found =
        agents.findServing(
            caller.isOperator() ? NameSet.ANY_TEAM : caller.team(),
            request.lastName(),
            request.limit().max());
    Map<String, Capacity> usage = cluster.usageOf(found.stream().map(AgentEntity::name).toList());
    Instant now = clock.instant();
    return request.page(
        found,
        AgentEntity::name,
        agent ->
            new Agent(
                agent.name(),
                agent.isConnected(now),
                agent.isDraining(),
                agent.offer().labels().toLabels(),
                agent.offer().capacity(),
                usage.getOrDefault(agent.name(), new Capacity(0, 0, 0, 0)),
                agent.offer().overcommitsCpu(),
                agent.lastHeardAt(),
                agent.offer().code().name().toLowerCase(Locale.ROOT)));
  }
}
