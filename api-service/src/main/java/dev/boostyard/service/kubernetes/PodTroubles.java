package dev.boostyard.service.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Trouble;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Words what is wrong with a pod. One that has not started is not named, as its peers fare alike.
 */
final class PodTroubles {
  static final String OUT_OF_MEMORY = "OutOfMemory";

  private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");

  private PodTroubles() {}

  static Optional<Trouble> of(Pod pod) {
    return eviction(pod)
        .or(
            () ->
                containers(pod)
                    .flatMap(container -> ofContainer(pod, container).stream())
                    .findFirst())
        .or(
            () ->
                unschedulable(pod)
                    .map(
                        state ->
                            new Trouble(
                                "Unschedulable",
                                "a pod cannot be scheduled: " + state.getMessage())));
  }

  static Optional<PodCondition> unschedulable(Pod pod) {
    return condition(pod, "PodScheduled", "False")
        .filter(state -> "Unschedulable".equals(state.getReason()));
  }

  /** The control plane sets a condition. A kubelet that turns a pod out or away gives a reason. */
  private static Optional<Trouble> eviction(Pod pod) {
    return condition(pod, "DisruptionTarget", "True")
        .map(PodCondition::getMessage)
        .or(
            () ->
                Optional.ofNullable(pod.getStatus().getReason())
                    .map(reason -> requireNonNullElse(pod.getStatus().getMessage(), reason)))
        .map(
            why ->
                new Trouble(
                    "PodEvicted", "%s was evicted: %s".formatted(nameOf(pod), why.strip())));
  }

  private static Optional<Trouble> ofContainer(Pod pod, ContainerStatus container) {
    ContainerStateTerminated end = container.getState().getTerminated();
    ContainerStateWaiting waiting = container.getState().getWaiting();
    if (end != null && "OOMKilled".equals(end.getReason())) {
      return Optional.of(
          new Trouble(OUT_OF_MEMORY, nameOf(pod) + " was killed for lack of memory"));
    }
    if (end != null && end.getExitCode() != 0 && !pod.isMarkedForDeletion()) {
      String lastLine =
          requireNonNullElse(end.getMessage(), "").lines().reduce("", (_, later) -> ": " + later);
      return Optional.of(
          new Trouble(
              "PodFailed",
              "%s ended with code %d%s".formatted(nameOf(pod), end.getExitCode(), lastLine)));
    }
    if (waiting == null || waiting.getReason() == null || STARTING.contains(waiting.getReason())) {
      return Optional.empty();
    }
    String why = requireNonNullElse(waiting.getMessage(), waiting.getReason());
    return Optional.of(
        waiting.getReason().contains("Image")
            ? new Trouble(
                "ImagePullFailed",
                "the image %s cannot be pulled: %s".formatted(container.getImage(), why))
            : new Trouble("PodNotStarted", "a pod cannot start: " + why));
  }

  private static Stream<ContainerStatus> containers(Pod pod) {
    return Stream.concat(
        pod.getStatus().getContainerStatuses().stream(),
        pod.getStatus().getInitContainerStatuses().stream());
  }

  private static Optional<PodCondition> condition(Pod pod, String type, String status) {
    return pod.getStatus().getConditions().stream()
        .filter(state -> state.getType().equals(type) && state.getStatus().equals(status))
        .findFirst();
  }

  private static String nameOf(Pod pod) {
    return "pod " + pod.getMetadata().getName();
  }
}
