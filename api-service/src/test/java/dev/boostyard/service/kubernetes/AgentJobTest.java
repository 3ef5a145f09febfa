package dev.boostyard.service.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Trouble;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** States of Jobs and pods that the test against a real control plane does not bring about. */
class AgentJobTest {
  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
  private static final String RUNNING = "{phase: Running}";
  private static final String UNSCHEDULABLE =
      "{phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no room, lastTransitionTime: '%s'}]}"
          .formatted(NOON);
  private static final String EVICTED =
      "{phase: Failed, reason: Evicted, message: 'The node was low on disk. '}";

  private final List<Pod> pods = new ArrayList<>();

  private void pod(int index, String status) {
    String manifest =
        """
        metadata:
          name: p%d
          creationTimestamp: '%s'
          annotations: {batch.kubernetes.io/job-completion-index: '%d'}
        spec: {nodeName: %s}
        status: %s
        """
            .formatted(
                pods.size(),
                NOON.plusSeconds(pods.size()),
                index,
                status.equals(UNSCHEDULABLE) ? null : "a",
                status);
    pods.add(new KubernetesSerialization().unmarshal(manifest, Pod.class));
  }

  private AgentJob job(boolean isSuspended, String status) {
    String manifest =
        """
        metadata: {name: j, labels: {kueue.x-k8s.io/queue-name: batch}}
        spec: {completions: 2, suspend: %s}
        status: %s
        """
            .formatted(isSuspended, status);
    return new AgentJob(new KubernetesSerialization().unmarshal(manifest, Job.class), pods);
  }

  private AgentJob job() {
    return job(false, "{}");
  }

  @Test
  void aJobThatKueueHoldsBackSaysSo() {
    assertThat(job(true, "{}").obstacle())
        .contains(new Trouble("NotAdmitted", "its pods wait in Kueue's queue 'batch'"));
  }

  @Test
  void anEvictionIsAnObstacleUntilThePodIsReplaced() {
    var eviction = new Trouble("PodEvicted", "pod p1 was evicted: The node was low on disk.");
    pod(0, RUNNING);
    pod(1, EVICTED);
    assertThat(job().obstacle()).contains(eviction);

    pod(1, RUNNING);
    assertThat(job().obstacle()).isEmpty();
    assertThat(job().troubles()).containsExactly(eviction);
  }

  @Test
  void preemptionsAndFailedAgentsAreTold() {
    pod(
        0,
        "{phase: Running, conditions: [{type: DisruptionTarget, status: 'True', message:"
            + " preempted}]}");
    pod(
        1,
        "{phase: Failed, containerStatuses: [{state: {terminated: {exitCode: 1, message: \"first\\n"
            + "last\\n"
            + "\"}}}]}");

    assertThat(job().troubles())
        .extracting(Trouble::message)
        .containsExactly("pod p0 was evicted: preempted", "pod p1 ended with code 1: last");
  }

  @Test
  void onlyAGangThatHoldsRoomAndHasLongLackedMoreIsPartlyScheduled() {
    pod(0, UNSCHEDULABLE);
    assertThat(job().isPartlyScheduledSince(NOON.plusSeconds(1))).isFalse();

    pod(1, RUNNING);
    assertThat(job().isPartlyScheduledSince(NOON.plusSeconds(1))).isTrue();
    assertThat(job().isPartlyScheduledSince(NOON.minusSeconds(1))).isFalse();
  }

  @Test
  void aJobThatWouldReplaceNoPodHasGivenUp() {
    assertThat(job(false, "{failed: 1}").hasGivenUp()).isFalse();
    assertThat(job(false, "{succeeded: 1}").hasGivenUp()).isTrue();
    assertThat(job(false, "{conditions: [{type: Failed, status: 'True'}]}").hasGivenUp()).isTrue();
  }
}
