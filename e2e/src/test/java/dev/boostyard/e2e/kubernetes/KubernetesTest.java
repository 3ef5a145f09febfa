package dev.boostyard.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.JobError;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Resources;
import dev.boostyard.api.Step;
import dev.boostyard.api.Token;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.sdk.BoostyardClient;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** Jobs on the pods of a real control plane. Every test must leave nothing of its jobs behind. */
@Execution(CONCURRENT)
class KubernetesTest {
  private static final String JOB_LABEL = "boostyard.dev/job";
  private static final int ROUNDS = 2000;

  private static Release release;
  private static BoostyardClient client;
  private static KubernetesClient cluster;

  @BeforeAll
  static void install() throws Exception {
    // Under target, the log of every process is there to read after a failure.
    release =
        new Release(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "kubernetes"));
    release.install();
    client = release.client;
    cluster = release.plane.admin();
  }

  @AfterAll
  static void uninstall() throws Exception {
    if (release != null) {
      release.close();
    }
  }

  @AfterEach
  void nothingIsLeftBehind() {
    client.listJobs().stream()
        .filter(job -> !job.status().isFinal())
        .forEach(job -> client.deleteJob(job.name()));
    Running.waitUntil(
        "Jobs, pods and tokens to go",
        () ->
            cluster.batch().v1().jobs().list().getItems().isEmpty()
                && cluster.pods().withLabel(JOB_LABEL).list().getItems().isEmpty()
                && cluster.secrets().list().getItems().stream()
                    .allMatch(secret -> secret.getMetadata().getOwnerReferences().isEmpty()));
  }

  @Test
  @Execution(SAME_THREAD)
  void threePodsSurviveADeletedOneAndGiveTheSingleNodeBytes(@TempDir Path folder)
      throws InterruptedException {
    Job job =
        client.submitJob(
            Churn.job(client)
                .name("Churn_1")
                .numNodes(3)
                .numBoostRound(ROUNDS)
                .param("max_depth", 3)
                .param("subsample", 0.8)
                .build());
    awaitCheckpoint(job.name());

    cluster.pods().withName(podOf(job.name(), 1)).delete();

    Command.boostyard(
            folder,
            "node",
            Churn.ARGUMENTS,
            "--rounds",
            ROUNDS,
            "--threads=1",
            "-p",
            "max_depth=3",
            "-p",
            "subsample=0.8")
        .run()
        .succeeded();
    Job ended = client.waitForJob(job.name(), Running.PATIENCE);
    assertThat(ended.status()).isEqualTo(JobStatus.COMPLETE);
    assertThat(ended.attempt()).isEqualTo(2);
    assertThat(ended.steps()).extracting(Step::agent).hasSize(3).doesNotHaveDuplicates();
    assertThat(events(job.name()))
        .contains("Evicted: ", "to go on after round")
        .doesNotContain("Retrying");
    client.downloadModel(job.name(), folder.resolve("pods.json"));
    assertThat(folder.resolve("pods.json")).hasSameBinaryContentAs(folder.resolve("model.json"));
  }

  @Test
  @Execution(SAME_THREAD)
  @Tag("long")
  void aPodHasTheJobsResourcesAndSaysWhyItFindsNoRoom() {
    Resources resources = Resources.builder().cpu(3).memory("2Gi").gpu(1).build();
    String name =
        client
            .submitJob(
                Churn.job(client)
                    .resourcesPerNode(resources)
                    .agentLabels(Map.of("zone", "west"))
                    .build())
            .name();

    awaitReason(name, "Insufficient nvidia.com/gpu");

    Pod pod = cluster.pods().withLabel(JOB_LABEL).list().getItems().getFirst();
    assertThat(pod.getSpec().getContainers().getFirst().getResources().getLimits())
        .isEqualTo(
            Map.of(
                "cpu",
                new Quantity("3"),
                "memory",
                new Quantity("2304Mi"),
                "nvidia.com/gpu",
                new Quantity("1")));
    assertThat(pod.getSpec().getNodeSelector()).isEqualTo(Map.of("zone", "west"));
    assertThat(events(name)).contains("Unschedulable: a pod cannot be scheduled");
    client.cancelJob(name);
  }

  @Test
  @Execution(SAME_THREAD)
  @Tag("long")
  void theTroublesOfPodsAreTheJobsReasonAndEvents() {
    release.plane.kubectl("create", "quota", "none", "--hard=pods=0");
    release.kubelet.reachesRegistry = false;
    String name = client.submitJob(Churn.job(client).numBoostRound(Churn.ENDLESS).build()).name();

    awaitReason(name, "Kubernetes refuses a pod");
    release.plane.kubectl("delete", "quota", "none");
    awaitReason(name, "the image boostyard:0.1.0 cannot be pulled: the registry is down");
    release.kubelet.reachesRegistry = true;
    awaitStatus(name, JobStatus.RUNNING);
    String pod = podOf(name, 0);
    release.kubelet.pod(pod).kill("OOMKilled");

    Job failed = client.waitForJob(name, Running.PATIENCE);
    assertThat(failed.error().code()).isEqualTo("out_of_memory");
    assertThat(events(name))
        .contains("PodRefused: ", "ImagePullFailed: ", "OutOfMemory: pod " + pod);
  }

  @Test
  @Execution(SAME_THREAD)
  @Tag("long")
  void aRestartKeepsTheJobsPodsAndRemovesLeftovers() {
    String name = Churn.startEndless(client, 1);
    String pod = podOf(name, 0);
    release.stopService();
    cluster.resource(leftover()).create();

    release.startService();

    Running.waitUntil("one Job", () -> cluster.batch().v1().jobs().list().getItems().size() == 1);
    assertThat(podOf(name, 0)).isEqualTo(pod);
    assertThat(client.tokens().list())
        .filteredOn(token -> token.jobId() == null)
        .extracting(Token::name)
        .containsExactly("preset-admin", "preset-agent");
  }

  @Test
  @Execution(SAME_THREAD)
  @Tag("long")
  void theStandingAgentTakesSharedJobs() {
    String name =
        client
            .submitJob(
                Churn.job(client)
                    .agents("shared")
                    .agentLabels(Map.of("rack", "7"))
                    .numBoostRound(1)
                    .build())
            .name();

    Job job = client.waitForJob(name, Running.PATIENCE);

    assertThat(job.status()).isEqualTo(JobStatus.COMPLETE);
    assertThat(job.steps().getFirst().agent()).startsWith("boostyard-agent-");
  }

  @Test
  @Execution(SAME_THREAD)
  void theAccountCanReadNoSecretAndTouchNoPod() {
    for (String action : List.of("get secrets", "list secrets", "create pods", "delete pods")) {
      assertThat(
              release
                  .plane
                  .tool(
                      "kubectl",
                      "auth",
                      "can-i",
                      List.of(action.split(" ")),
                      "--as=system:serviceaccount:ml:boostyard")
                  .run()
                  .out())
          .as(action)
          .startsWith("no");
    }
  }

  @Test
  @Execution(SAME_THREAD)
  void theChartsOtherOptionsAreValid() {
    String options =
        "existingSecret=own,s3.blobs=s3://a,ingress.enabled=true,ingress.host=ml.example.com,ingress.tlsSecret=tls,standingAgents.replicas=2,standingAgents.gpus=1,agents.runtimeClassName=nvidia,onDemandAgents.kueueQueue=batch,onDemandAgents.allowCode=true";
    String manifests =
        release
            .plane
            .tool("helm", "template", "other", Release.CHART, "--set", options)
            .run()
            .succeeded()
            .out();

    List<HasMetadata> resources = cluster.resourceList(manifests).items();
    resources.forEach(
        resource ->
            cluster.resource(resource).dryRun().fieldValidation(Validation.STRICT).create());

    assertThat(resources)
        .extracting(HasMetadata::getKind)
        .contains("Ingress", "PodDisruptionBudget")
        .doesNotContain("Secret");
    assertThat(manifests)
        .contains("nvidia.com/gpu: 1", "queue-name: \"batch\"", "suspend: true", "- --allow-code");
  }

  @Test
  @Execution(SAME_THREAD)
  @Tag("long")
  void whatNoPodCouldRunIsRefusedOrFails() {
    JobCode code = JobCode.builder().command(List.of("true")).build();
    assertThatThrownBy(() -> client.submitJob(JobSpec.builder().code(code).build()))
        .hasMessageContaining("run no code");

    String name =
        client.submitJob(Churn.job(client).agentLabels(Map.of("zone", "a/b")).build()).name();

    JobError error = client.waitForJob(name, Running.PATIENCE).error();
    assertThat(error.code()).isEqualTo("invalid_pods");
    assertThat(error.message()).contains("nodeSelector");
  }

  /** What a service leaves that dies between a job's end and the deletion of its Job. */
  private static String leftover() {
    return """
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: leftover
      labels: {%s: %s, app.kubernetes.io/instance: boostyard}
    spec:
      suspend: true
      template:
        spec: {restartPolicy: Never, containers: [{name: agent, image: boostyard}]}
    """
        .formatted(JOB_LABEL, UUID.randomUUID());
  }

  private static String podOf(String job, int rank) {
    return client.getJob(job).steps().get(rank).agent().replaceFirst("@.*", "");
  }

  /** The first round that ends after a second makes one, which is stored before the next round. */
  private static void awaitCheckpoint(String job) throws InterruptedException {
    Running.waitUntil("a round", () -> client.getJob(job).progress().round() > 0);
    Thread.sleep(1000);
    int round = client.getJob(job).progress().round();
    Running.waitUntil("more rounds", () -> client.getJob(job).progress().round() > round + 100);
  }

  private static void awaitStatus(String job, JobStatus status) {
    Running.waitUntil("the status " + status, () -> client.getJob(job).status() == status);
  }

  private static void awaitReason(String job, String text) {
    Running.waitUntil(
        "the reason " + text, () -> String.valueOf(client.getJob(job).reason()).contains(text));
  }

  private static String events(String job) {
    return client.listEvents(job).stream()
        .map(event -> event.reason() + ": " + event.message())
        .collect(Collectors.joining("\n"));
  }
}
