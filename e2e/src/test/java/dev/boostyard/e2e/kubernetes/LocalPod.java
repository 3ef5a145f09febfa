package dev.boostyard.e2e.kubernetes;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The life of one pod, from its image to its deletion, with the statuses that a kubelet writes. */
final class LocalPod {
  static final Duration TICK = Duration.ofMillis(100);

  private final KubernetesClient client;
  private final Pod pod;
  private final Container container;
  private final Path folder;
  private final BooleanSupplier hasImage;
  private final BooleanSupplier isDeleted;
  private volatile Running process;
  private volatile String endReason = "Error";
  private String lastStatus = "";

  LocalPod(
      KubernetesClient client,
      Pod pod,
      Path folder,
      BooleanSupplier hasImage,
      BooleanSupplier isDeleted) {
    this.client = client;
    this.pod = pod;
    this.container = pod.getSpec().getContainers().getFirst();
    this.folder = folder;
    this.hasImage = hasImage;
    this.isDeleted = isDeleted;
  }

  void kill(String reason) {
    endReason = reason;
    process.kill();
  }

  void run() {
    try {
      while (!isDeleted.getAsBoolean() && !start()) {
        Thread.sleep(TICK);
      }
      if (process != null) {
        supervise();
      }
      while (!isDeleted.getAsBoolean()) {
        Thread.sleep(TICK);
      }
      client.resource(pod).withGracePeriod(0).delete();
    } catch (InterruptedException _) {
      // The test is over.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (process != null) {
        process.kill();
      }
    }
  }

  private boolean start() throws IOException {
    if (!hasImage.getAsBoolean()) {
      setStatus(
          "Pending",
          false,
          "waiting",
          Map.of("reason", "ErrImagePull", "message", "the registry is down"));
      return false;
    }
    Optional<Command> command =
        new ContainerCommand(client, pod, Files.createDirectories(folder)).build();
    process = command.map(Command::start).orElse(null);
    return process != null;
  }

  private void supervise() throws InterruptedException {
    boolean isReady = false;
    while (process.handle().isAlive() && !isDeleted.getAsBoolean()) {
      isReady =
          isReady
              || Stream.of(
                      container.getStartupProbe(),
                      container.getLivenessProbe(),
                      container.getReadinessProbe())
                  .allMatch(this::passes);
      setStatus("Running", isReady, "running", Map.of());
      Thread.sleep(TICK);
    }
    process.close();
    int code = process.await().exitCode();
    setStatus(
        code == 0 ? "Succeeded" : "Failed",
        false,
        "terminated",
        Map.of("exitCode", code, "reason", code == 0 ? "Completed" : endReason));
  }

  private boolean passes(Probe probe) {
    if (probe == null) {
      return true;
    }
    int port =
        container.getPorts().stream()
            .filter(named -> named.getName().equals(probe.getHttpGet().getPort().getStrVal()))
            .findAny()
            .orElseThrow()
            .getContainerPort();
    try (var _ =
        URI.create("http://127.0.0.1:" + port + probe.getHttpGet().getPath())
            .toURL()
            .openStream()) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private void setStatus(String phase, boolean isReady, String state, Map<String, ?> details) {
    var ofContainer =
        Map.of(
            "name",
            container.getName(),
            "image",
            container.getImage(),
            "ready",
            isReady,
            "state",
            Map.of(state, details));
    var ready = Map.of("type", "Ready", "status", isReady ? "True" : "False");
    String status =
        client
            .getKubernetesSerialization()
            .asJson(
                Map.of(
                    "status",
                    Map.of(
                        "phase",
                        phase,
                        "conditions",
                        List.of(ready),
                        "containerStatuses",
                        List.of(ofContainer))));
    if (!status.equals(lastStatus)) {
      client
          .resource(pod)
          .subresource("status")
          .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), status);
      lastStatus = status;
    }
  }
}
