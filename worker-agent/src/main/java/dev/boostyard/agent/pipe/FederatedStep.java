package dev.boostyard.agent.pipe;

import dev.boostyard.federated.Identity;
import dev.boostyard.federated.Relay;
import java.util.List;

/**
 * A step's part in a federated attempt. It follows the {@link NodeMessage.Work} of such a step.
 *
 * @param host with {@code port}, where a site finds the relay
 * @param identity the step's own
 * @param sites by rank
 */
public record FederatedStep(
    boolean isRelay,
    String relayName,
    String host,
    int port,
    Identity identity,
    List<Relay.Site> sites,
    int patienceSeconds)
    implements NodeMessage {
  public String siteAt(int rank) {
    return "site '" + sites.get(rank).name() + "'";
  }
}
