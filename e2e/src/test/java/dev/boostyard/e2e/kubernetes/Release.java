package dev.boostyard.e2e.kubernetes;

import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.manual.Example;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Ports;
import dev.boostyard.testing.Postgres;
import dev.boostyard.testing.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** The chart, installed with real PostgreSQL and S3. Its service has only the chart's account. */
final class Release implements AutoCloseable {
  static final Path CHART = Checkout.root().resolve("deploy/helm/boostyard");

  final ControlPlane plane;
  Kubelet kubelet;
  BoostyardClient client;

  private final Path folder;
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  /** Starts nothing yet. */
  Release(Path folder) throws IOException {
    this.folder = folder;
    plane = keep(new ControlPlane(folder));
  }

  void install() throws IOException, InterruptedException {
    Postgres postgres = keep(Postgres.start());
    Map<String, String> s3 = keep(S3Server.start()).environment();
    plane.start();
    int port = Ports.free();
    URI url = URI.create("http://127.0.0.1:" + port);
    Files.writeString(
        folder.resolve("values.yaml"),
        """
        s3: {endpoint: "%s"}
        agents: {serviceUrl: "%s", drainSeconds: 0}
        standingAgents: {replicas: 1, cpu: 1, memoryGi: 1, labels: {rack: 7}}
        service:
          replicas: 1
          port: %d
          grpcPort: %d
          env: {BOOSTYARD_BIND: 127.0.0.1, BOOSTYARD_KUBERNETES_CONFIG: "%s"}
        """
            .formatted(
                s3.get("BOOSTYARD_S3_ENDPOINT"),
                url,
                port,
                Ports.free(),
                folder.resolve("account.kubeconfig")));
    String install =
        Example.HELM
            .block()
            .with("deploy/helm/boostyard", "\"$chart\" --values values.yaml")
            .with("s3://bucket", S3Server.BUCKET)
            .code();
    plane
        .tool("bash", "-euc", install)
        .env("chart", CHART)
        .env("IMAGE_REPOSITORY", "boostyard")
        .env("DATABASE_URL", postgres.url())
        .env("ACCESS_KEY", s3.get("BOOSTYARD_S3_ACCESS_KEY"))
        .env("SECRET_KEY", s3.get("BOOSTYARD_S3_SECRET_KEY"))
        .run()
        .succeeded();
    // A kubelet would mount this token, so no pod may run before it is there.
    plane.kubeconfig("account", plane.kubectl("create", "token", "boostyard").strip());
    kubelet = keep(new Kubelet(plane.admin(), folder));
    awaitService();
    var secret = ContainerCommand.decoded(plane.admin().secrets().withName("boostyard").require());
    client = BoostyardClient.create(url, secret.get("BOOSTYARD_ADMIN_TOKEN"));
  }

  void stopService() {
    plane.kubectl("scale", "deployment/boostyard", "--replicas=0");
    Running.waitUntil(
        "the service's end",
        () ->
            plane
                .admin()
                .pods()
                .withLabel("app.kubernetes.io/component", "service")
                .list()
                .getItems()
                .isEmpty());
  }

  void startService() {
    plane.kubectl("scale", "deployment/boostyard", "--replicas=1");
    awaitService();
  }

  private void awaitService() {
    plane.kubectl("rollout", "status", "deployment/boostyard");
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable part : parts) {
      part.close();
    }
  }
}
