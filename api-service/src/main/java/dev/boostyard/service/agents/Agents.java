package dev.boostyard.service.agents;

import dev.boostyard.api.Agent;
import dev.boostyard.api.Capacity;
import dev.boostyard.api.Page;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.AgentEntity;
import dev.boostyard.store.AgentRepository;
import dev.boostyard.store.ClusterQueries;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** The agents that the service knows, and how busy they are. */
@Service
public class Agents {
  private final AgentRepository agents;
  private final ClusterQueries cluster;
  private final Clock clock;

  Agents(AgentRepository agents, ClusterQueries cluster, Clock clock) {
    this.agents = agents;
    this.cluster = cluster;
    this.clock = clock;
  }

  public List<Agent> connected() {
    return agents.findAll().stream().map(describer()).filter(Agent::connected).toList();
  }

  Page<Agent> list(PageRequest request) {
    return request.page(
        agents.findByNameGreaterThanOrderByName(request.lastName(), request.limit()),
        AgentEntity::name,
        describer());
  }

  private Function<AgentEntity, Agent> describer() {
    Map<String, Capacity> usage = cluster.usageByAgent();
    Instant now = clock.instant();
    return agent ->
        new Agent(
            agent.name(),
            agent.isConnected(now),
            agent.capacity(),
            usage.getOrDefault(agent.name(), new Capacity(0, 0, 0)),
            agent.overcommitsCpu(),
            agent.lastHeardAt());
  }
}
