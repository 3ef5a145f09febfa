package dev.boostyard.agent.node;

import dev.boostyard.agent.pipe.FederatedStep;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeFailure.Category;
import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.NodeMessage.Log;
import dev.boostyard.agent.pipe.NodeMessage.PhaseEntered;
import dev.boostyard.agent.pipe.NodeMessage.SiteJoined;
import dev.boostyard.agent.pipe.NodeMessage.Success;
import dev.boostyard.agent.pipe.NodeMessage.TrackerListening;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.collective.ListenAddress;
import dev.boostyard.federated.AbortedException;
import dev.boostyard.federated.Relay;
import dev.boostyard.federated.RelayLimits;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs an attempt's relay, and tells its agent who has joined. */
final class RelayStep {
  private final FederatedStep federation;
  private final boolean sitesAreNodes;
  private final Consumer<NodeMessage> agent;
  private final List<String> awaited = new ArrayList<>();

  /** Nodes report their own failures and are started again. Nobody does so for stock XGBoost. */
  RelayStep(FederatedStep federation, boolean sitesAreNodes, Consumer<NodeMessage> agent) {
    this.federation = federation;
    this.sitesAreNodes = sitesAreNodes;
    this.agent = agent;
    federation.sites().forEach(site -> awaited.add(site.name()));
  }

  /** Returns the step's outcome. */
  NodeMessage run(ListenAddress address) throws IOException {
    for (Relay.Site site : federation.sites()) {
      if (site.certificate().isEmpty()) {
        return new NodeFailure(
            ErrorCode.SITE_REVOKED,
            "the kit of site '%s' is revoked or has expired".formatted(site.name()));
      }
    }
    agent.accept(new PhaseEntered("waiting"));
    String everyone = String.join(", ", awaited);
    try (Relay relay = listen(address)) {
      agent.accept(
          new Log("listening at %s:%d for %s".formatted(address.host(), relay.port(), everyone)));
      agent.accept(new TrackerListening(relay.port()));
      agent.accept(new Log("every site has left, after %d exchanges".formatted(relay.await())));
      return new Success(null);
    } catch (AbortedException e) {
      return explain(e);
    } catch (InterruptedException e) {
      return NodeFailure.of(e);
    }
  }

  private Relay listen(ListenAddress address) throws IOException {
    var limits = new RelayLimits(Duration.ofSeconds(federation.patienceSeconds()));
    var settings =
        new Relay.Settings(
            federation.relayName(), federation.identity(), federation.sites(), limits);
    IOException last = null;
    for (int port : address.portsToTry()) {
      try {
        return new Relay(settings, new InetSocketAddress(address.bind(), port), this::welcome);
      } catch (IOException e) {
        last = e;
      }
    }
    throw new IOException("the relay cannot listen on " + address, last);
  }

  private void welcome(String site) {
    awaited.remove(site);
    agent.accept(new SiteJoined(site));
    agent.accept(
        new Log(
            "site %s has joined%s"
                .formatted(
                    site, awaited.isEmpty() ? "" : "; waiting for " + String.join(", ", awaited))));
    if (awaited.isEmpty()) {
      agent.accept(new PhaseEntered("relaying"));
    }
  }

  private NodeFailure explain(AbortedException abort) {
    String message = String.valueOf(abort.getMessage());
    return switch (abort.reason()) {
      case MISMATCH -> new NodeFailure(ErrorCode.SITE_MISMATCH, message);
      case SILENT ->
          new NodeFailure(
              sitesAreNodes ? Category.INTERNAL : Category.USER, ErrorCode.SITE_SILENT, message);
      case LEFT ->
          new NodeFailure(
              sitesAreNodes ? Category.PEER : Category.USER, ErrorCode.SITE_LEFT, message);
    };
  }
}
