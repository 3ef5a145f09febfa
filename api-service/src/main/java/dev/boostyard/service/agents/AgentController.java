package dev.boostyard.service.agents;

import dev.boostyard.api.Agent;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;

/** The machines that run nodes. */
@RestController
@Tag(name = "Agents")
class AgentController {
  private final Agents agents;

  AgentController(Agents agents) {
    this.agents = agents;
  }

  /** Lists the agents that serve your team, by name. */
  @GetMapping("/api/v1/agents")
  Page<Agent> listAgents(@RequestAttribute Caller caller, @QueryRecord PageRequest page) {
    return agents.list(caller, page);
  }
}
