package dev.boostyard.e2e.kubernetes;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.testing.Checkout;
import dev.boostyard.testing.Ports;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Kubernetes on loopback: etcd, the API server, the controllers and the scheduler. */
final class ControlPlane implements AutoCloseable {
  static final String NAMESPACE = "ml";

  private static final List<String> PROGRAMS =
      List.of(
          "etcd",
          "kube-apiserver",
          "kube-controller-manager",
          "kube-scheduler",
          "kubectl",
          "helm",
          "openssl");

  private final Path folder;
  private final int port = Ports.free();
  private final List<Running> processes = new ArrayList<>();
  private final Path adminConfig;
  private KubernetesClient admin;

  /** Starts nothing yet. */
  ControlPlane(Path folder) throws IOException {
    for (String program : PROGRAMS) {
      Checkout.requireProgram(
          Command.of(folder, "sh", "-c", "command -v " + program).run().exitCode() == 0,
          program + " is not installed");
    }
    this.folder = folder;
    String token = UUID.randomUUID().toString();
    Files.writeString(folder.resolve("tokens.csv"), token + ",admin,1,system:masters\n");
    adminConfig = kubeconfig("admin", token);
  }

  void start() throws IOException {
    String etcd = "http://127.0.0.1:" + Ports.free();
    String peers = "http://127.0.0.1:" + Ports.free();
    launch(
        "etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls=%1$s --advertise-client-urls=%1$s --listen-peer-urls=%2$s --initial-advertise-peer-urls=%2$s --initial-cluster=default=%2$s"
            .formatted(etcd, peers));
    Command.of(folder, "openssl", "genrsa", "-out", "accounts.key").run().succeeded();
    Running server =
        launch(
            "kube-apiserver --etcd-servers=%1$s --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=%2$d --endpoint-reconciler-type=none --cert-dir=certs --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key --service-account-issuer=https://127.0.0.1:%2$d --token-auth-file=tokens.csv --authorization-mode=RBAC --service-cluster-ip-range=10.0.0.0/24 --disable-admission-plugins=TaintNodesByCondition"
                .formatted(etcd, port));
    server.awaitErr("Serving securely");
    Running.waitUntil(
        "the API server", () -> tool("kubectl", "get", "--raw=/readyz").run().exitCode() == 0);
    String common =
        " --kubeconfig=%s --secure-port=0 --leader-elect=false"
            .formatted(adminConfig.getFileName());
    launch(
        "kube-controller-manager"
            + " --controllers=job,garbagecollector,deployment,replicaset,serviceaccount,resourcequota"
            + common);
    launch("kube-scheduler" + common);
    admin =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(adminConfig.toFile()))
            .build();
    kubectl("create", "namespace", NAMESPACE);
    kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted");
  }

  KubernetesClient admin() {
    return admin;
  }

  String kubectl(Object... arguments) {
    return tool("kubectl", arguments).run().succeeded().out();
  }

  /** kubectl or helm, as the admin, with nothing of the user's own. */
  Command tool(String program, Object... arguments) {
    return Command.of(folder, program)
        .with(arguments)
        .env("KUBECONFIG", adminConfig)
        .env("HOME", folder);
  }

  Path kubeconfig(String name, String token) throws IOException {
    return Files.writeString(
        folder.resolve(name + ".kubeconfig"),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
        clusters:
          - name: test
            cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}
        users: [{name: test, user: {token: "%s"}}]
        """
            .formatted(NAMESPACE, port, folder.resolve("certs/apiserver.crt"), token));
  }

  private Running launch(String command) {
    processes.add(Command.of(folder, List.of(command.split(" "))).start());
    return processes.getLast();
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close();
    }
    processes.forEach(Running::kill);
  }
}
