package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Resources;
import dev.boostyard.api.Step;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class GrowthTest {
  private static final String NAME = "growing";

  @Test
  void aSmallGangGrowsFromItsCheckpointWhenAnotherJobEnds(Cluster cluster) {
    BoostyardClient client = cluster.client();
    // No agent has room for two such nodes.
    long memory = client.listAgents().getFirst().capacity().memoryBytes() * 3 / 5;
    JobSpec endless =
        Churn.job(client)
            .numBoostRound(Churn.ENDLESS)
            .maxAttempts(1)
            .resourcesPerNode(Resources.builder().memory((memory >> 20) + "Mi").build())
            .build();
    String other = client.submitJob(endless).name();
    client.submitJob(endless.toBuilder().name(NAME).numNodes(2).minNodes(1).build());
    try {
      try {
        // Until it is placed, a job lists a step for every node that it asks for.
        Running.waitUntil(
            "the small gang", () -> client.getJob(NAME).status() == JobStatus.RUNNING);
        assertThat(client.getJob(NAME).steps()).hasSize(1);
      } finally {
        client.cancelJob(other);
      }

      Running.waitUntil("the second attempt", () -> client.getJob(NAME).attempt() > 1);
      int reached = client.getJob(NAME).progress().round();
      Running.waitUntil("further rounds", () -> client.getJob(NAME).progress().round() > reached);
      // Rank 0's rounds may arrive before the other agent has reported its node.
      Running.waitUntil("the whole gang", () -> client.getJob(NAME).status() == JobStatus.RUNNING);

      Job job = client.getJob(NAME);
      assertThat(job.steps()).extracting(Step::agent).containsExactlyInAnyOrder("first", "second");
    } finally {
      client.cancelJob(NAME);
    }
    assertThat(client.listEvents(NAME))
        .extracting(JobEvent::reason)
        .containsExactly(
            "Submitted", "Placed", "Running", "Growing", "Placed", "Running", "Cancelled");
    // A node resumes only if its rows score exactly as the checkpoint says.
    assertThat(cluster.log(NAME)).anyMatch(line -> line.contains("resuming after round"));
  }
}
