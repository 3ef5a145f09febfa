package dev.boostyard.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.testing.Checkout;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the chart renders, with no cluster. */
class ChartTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  @TempDir Path folder;

  @BeforeEach
  void requireHelm() {
    Checkout.requireProgram(
        Command.of(folder, "sh", "-c", "command -v helm").run().exitCode() == 0,
        "helm is not installed");
  }

  private Outcome render(String values) {
    return Command.of(folder, "helm", "template", "boostyard", Release.CHART)
        .with("--set", "database.url=postgresql://db/jobs,s3.blobs=s3://bucket," + values)
        .env("KUBECONFIG", folder.resolve("none"))
        .env("HOME", folder)
        .run();
  }

  private <T> List<T> rendered(Class<T> kind, String values) {
    List<?> all = YAML.unmarshal(render(values).succeeded().out());
    return all.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static PodSpec podOf(Deployment deployment) {
    return deployment.getSpec().getTemplate().getSpec();
  }

  private static Map<String, String> variablesOf(PodSpec pod) {
    return pod.getContainers().getFirst().getEnv().stream()
        .filter(variable -> variable.getValue() != null)
        .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue));
  }

  @Test
  void agentsGetTheStoresAddressAndNoPodRegroupsAVolume() {
    String values =
        "s3.endpoint=https://s3.invalid,s3.region=eu-west-1,s3.accessKey=a,s3.secretKey=b,"
            + "standingAgents.replicas=1,supplementalGroups={2000}";
    List<Deployment> deployments = rendered(Deployment.class, values);
    String job = rendered(ConfigMap.class, values).getFirst().getData().get("agents.yaml");
    PodSpec onDemand = YAML.unmarshal(job, Job.class).getSpec().getTemplate().getSpec();

    for (PodSpec pod : List.of(podOf(deployments.get(0)), podOf(deployments.get(1)), onDemand)) {
      assertThat(variablesOf(pod))
          .containsEntry("BOOSTYARD_S3_ENDPOINT", "https://s3.invalid")
          .containsEntry("BOOSTYARD_S3_REGION", "eu-west-1")
          .doesNotContainKey("BOOSTYARD_S3_SECRET_KEY");
      assertThat(pod.getSecurityContext().getFsGroup()).isNull();
      assertThat(pod.getSecurityContext().getSupplementalGroups()).containsExactly(2000L);
    }
  }

  @Test
  void anUpgradeStopsEveryReplicaFirst() {
    Deployment service = rendered(Deployment.class, "service.replicas=3").getFirst();

    assertThat(service.getSpec().getStrategy().getType()).isEqualTo("Recreate");
  }

  @Test
  void outsideAgentsGetAnIngressForGrpc() {
    String values = "ingress.enabled=true,ingress.host=a,ingress.grpcHost=b,ingress.tlsSecret=tls";

    assertThat(rendered(Ingress.class, values))
        .extracting(Ingress::getSpec)
        .extracting(
            spec -> spec.getTls().getFirst().getHosts(),
            spec ->
                spec.getRules()
                    .getFirst()
                    .getHttp()
                    .getPaths()
                    .getFirst()
                    .getBackend()
                    .getService()
                    .getPort()
                    .getName())
        .containsExactlyInAnyOrder(tuple(List.of("a"), "http"), tuple(List.of("b"), "grpc"));
    assertThat(variablesOf(podOf(rendered(Deployment.class, values).getFirst())))
        .containsEntry("BOOSTYARD_PROXY_GRPC_URL", "https://b")
        .containsEntry("BOOSTYARD_BEHIND_TLS_PROXY", "true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"service.type=LoadBalancer", "ingress.enabled=true,ingress.host=a"})
  void plainTextOutOfTheClusterIsRefused(String values) {
    assertThat(render(values).err()).contains("as plain text", "behindTlsProxy");
    render(values + ",behindTlsProxy=true").succeeded();
  }
}
