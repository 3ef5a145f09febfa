package dev.boostyard.cli.agents;

import static java.util.stream.Collectors.joining;

import dev.boostyard.api.Agent;
import dev.boostyard.api.Capacity;
import dev.boostyard.api.Quantities;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code boostyard agents}. */
@Command(description = "List the service's agents, and how much of each is in use.")
public final class AgentsCommand implements Runnable {
  @Mixin private JsonFlag json = new JsonFlag();

  @Override
  public void run() {
    new Listing<Agent>()
        .column("NAME", Agent::name)
        .column("STATE", AgentsCommand::state)
        .column("SLOTS", agent -> use(agent, Capacity::slots))
        .column("CPU", agent -> use(agent, Capacity::cpu))
        .column("MEMORY", agent -> use(agent, part -> Quantities.formatBytes(part.memoryBytes())))
        .column("GPU", agent -> use(agent, Capacity::gpu))
        .column("CODE", Agent::code)
        .column("LABELS", AgentsCommand::labels)
        .print(BoostyardClient.create().listAgents(), json.isSet());
  }

  private static String state(Agent agent) {
    if (!agent.connected()) {
      return "away";
    }
    return agent.draining() ? "draining" : "ready";
  }

  private static String use(Agent agent, Function<Capacity, Object> amount) {
    return amount.apply(agent.used()) + "/" + amount.apply(agent.capacity());
  }

  private static String labels(Agent agent) {
    return agent.labels().entrySet().stream()
        .map(label -> label.getKey() + "=" + label.getValue())
        .sorted()
        .collect(joining(","));
  }
}
