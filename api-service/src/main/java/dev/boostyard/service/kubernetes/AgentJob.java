package dev.boostyard.service.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Trouble;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A Kubernetes Job and its pods, as last seen. */
record AgentJob(Job job, List<Pod> pods) {
  String uid() {
    return job.getMetadata().getUid();
  }

  int size() {
    return job.getSpec().getCompletions();
  }

  /** Whether Kubernetes has stopped replacing its pods, or some of them. */
  boolean hasGivenUp() {
    return job.getStatus() != null
        && (requireNonNullElse(job.getStatus().getSucceeded(), 0) > 0
            || job.getStatus().getConditions().stream()
                .anyMatch(
                    state -> state.getType().equals("Failed") && state.getStatus().equals("True")));
  }

  boolean lacksPods() {
    return livePods().count() < size();
  }

  /** Whether some pods hold room, while another has found none since before a time. */
  boolean isPartlyScheduledSince(Instant time) {
    return livePods().anyMatch(pod -> pod.getSpec().getNodeName() != null)
        && livePods()
            .flatMap(pod -> PodTroubles.unschedulable(pod).stream())
            .anyMatch(state -> Instant.parse(state.getLastTransitionTime()).isBefore(time));
  }

  boolean lacksRoom() {
    return livePods().anyMatch(pod -> PodTroubles.unschedulable(pod).isPresent());
  }

  /** Of all its pods, past and present. */
  List<Trouble> troubles() {
    return Stream.concat(
            admission().stream(), pods.stream().flatMap(pod -> PodTroubles.of(pod).stream()))
        .distinct()
        .toList();
  }

  /** What keeps an agent away now: the trouble of a pod that has not been replaced. */
  Optional<Trouble> obstacle() {
    Map<String, Pod> newestByIndex = new TreeMap<>();
    pods.stream()
        .sorted(Comparator.comparing(pod -> pod.getMetadata().getCreationTimestamp()))
        .forEachOrdered(
            pod ->
                newestByIndex.put(
                    pod.getMetadata()
                        .getAnnotations()
                        .get("batch.kubernetes.io/job-completion-index"),
                    pod));
    return admission()
        .or(
            () ->
                newestByIndex.values().stream()
                    .flatMap(pod -> PodTroubles.of(pod).stream())
                    .findFirst());
  }

  private Optional<Trouble> admission() {
    if (!Boolean.TRUE.equals(job.getSpec().getSuspend())) {
      return Optional.empty();
    }
    String queue = job.getMetadata().getLabels().get("kueue.x-k8s.io/queue-name");
    return Optional.of(
        new Trouble(
            "NotAdmitted",
            queue == null
                ? "the Kubernetes Job %s is suspended".formatted(job.getMetadata().getName())
                : "its pods wait in Kueue's queue '%s'".formatted(queue)));
  }

  private Stream<Pod> livePods() {
    return pods.stream()
        .filter(
            pod ->
                !pod.isMarkedForDeletion()
                    && List.of("Pending", "Running").contains(pod.getStatus().getPhase()));
  }
}
