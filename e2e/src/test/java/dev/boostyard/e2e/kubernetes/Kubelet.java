package dev.boostyard.e2e.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Stands in for the kubelet of one node, and runs the pods that are bound to it as processes. */
final class Kubelet implements AutoCloseable {
  private static final String NODE =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: only, labels: {zone: west}}
      status:
        capacity: {cpu: 8, memory: 32Gi, pods: 100}
        conditions: [{type: Ready, status: "True"}]
      """;

  private final KubernetesClient client;
  private final Path folder;
  private final SharedIndexInformer<Pod> pods;
  private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<String, LocalPod> byName = new ConcurrentHashMap<>();

  /** While false, no pod gets its image. */
  volatile boolean reachesRegistry = true;

  Kubelet(KubernetesClient client, Path folder) {
    this.client = client;
    this.folder = folder;
    client.resource(NODE).create();
    pods = client.pods().withField("spec.nodeName", "only").inform();
    workers.execute(this::admitPods);
  }

  LocalPod pod(String name) {
    return byName.get(name);
  }

  private void admitPods() {
    while (!Thread.currentThread().isInterrupted()) {
      pods.getStore()
          .list()
          .forEach(pod -> byName.computeIfAbsent(pod.getMetadata().getName(), _ -> admit(pod)));
      LockSupport.parkNanos(LocalPod.TICK.toNanos());
    }
  }

  private LocalPod admit(Pod pod) {
    var local =
        new LocalPod(
            client,
            pod,
            folder.resolve(pod.getMetadata().getName()),
            () -> reachesRegistry,
            () ->
                Optional.ofNullable(pods.getStore().get(pod))
                    .map(Pod::isMarkedForDeletion)
                    .orElse(true));
    workers.execute(local::run);
    return local;
  }

  @Override
  public void close() {
    workers.shutdownNow();
    workers.close();
    pods.close();
  }
}
