package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.federated.Identity;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Federation;
import dev.boostyard.protocol.v1.NodeId;
import java.util.List;
import org.junit.jupiter.api.Test;

class SiteSettingsTest {
  private static Assignment.Builder node() {
    return Assignment.newBuilder()
        .setTeam("oncology")
        .setFederation(Federation.newBuilder().setRelayRank(2));
  }

  @Test
  void aSiteRunsOnlyFederatedNodesOfItsTeams() {
    var site = new SiteSettings("north", new Identity("", "", ""), List.of("oncology"));

    assertThat(site.admits(node().build())).isTrue();
    assertThat(site.admits(node().setTeam("sales").build())).isFalse();
    assertThat(site.admits(node().setRunsCode(true).build())).isFalse();
    assertThat(site.admits(node().clearFederation().build())).isFalse();
    assertThat(site.admits(node().setNode(NodeId.newBuilder().setRank(2)).build())).isFalse();
  }
}
