package dev.boostyard.node;

import dev.boostyard.collective.ListenAddress;
import dev.boostyard.federated.AbortedException;
import dev.boostyard.federated.Relay;
import dev.boostyard.federated.RelayLimits;
import dev.boostyard.node.NodeFailure.Category;
import dev.boostyard.node.NodeMessage.Log;
import dev.boostyard.node.NodeMessage.PhaseEntered;
import dev.boostyard.node.NodeMessage.SiteJoined;
import dev.boostyard.node.NodeMessage.Success;
import dev.boostyard.node.NodeMessage.TrackerListening;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs an attempt's relay, and tells its agent who has joined. */
final class RelayStep {
  private final Meeting meeting;
  private final boolean sitesAreNodes;
  private final Consumer<NodeMessage> agent;
  private final List<String> awaited = new ArrayList<>();

  /** Nodes report their own failures and are started again. Nobody does so for stock XGBoost. */
  RelayStep(Meeting meeting, boolean sitesAreNodes, Consumer<NodeMessage> agent) {
    this.meeting = meeting;
    this.sitesAreNodes = sitesAreNodes;
    this.agent = agent;
    meeting.sites().forEach(site -> awaited.add(site.name()));
  }

  /** Returns the step's outcome. */
  NodeMessage run(ListenAddress address) throws IOException {
    for (Relay.Site site : meeting.sites()) {
      if (site.certificate().isEmpty()) {
        return new NodeFailure(
            Category.USER,
            "site_revoked",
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
    var limits = new RelayLimits(Duration.ofSeconds(meeting.patienceSeconds()));
    var settings =
        new Relay.Settings(meeting.relayName(), meeting.identity(), meeting.sites(), limits);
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
      case MISMATCH -> new NodeFailure(Category.USER, "site_mismatch", message);
      case SILENT ->
          new NodeFailure(
              sitesAreNodes ? Category.INTERNAL : Category.USER, "site_silent", message);
      case LEFT ->
          new NodeFailure(sitesAreNodes ? Category.PEER : Category.USER, "site_left", message);
    };
  }
}
