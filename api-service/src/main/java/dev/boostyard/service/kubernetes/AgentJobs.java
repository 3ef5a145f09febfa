package dev.boostyard.service.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Order;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.HttpStatus;

/** This service's Jobs in the cluster. The chart's Role allows these calls and no others. */
final class AgentJobs {
  private final KubernetesClient client;
  private final JobTemplate template;

  AgentJobs(KubernetesClient client, JobTemplate template) {
    this.client = client;
    this.template = template;
  }

  /** By the id of the job that each is for. */
  Map<String, AgentJob> list() {
    var ours =
        new ListOptionsBuilder()
            .withLabelSelector(
                "%s,%s=%s"
                    .formatted(
                        JobTemplate.JOB_LABEL, JobTemplate.INSTANCE_LABEL, template.instance()))
            .build();
    List<Job> jobs =
        client.batch().v1().jobs().inNamespace(template.namespace()).list(ours).getItems();
    List<Pod> pods =
        jobs.isEmpty()
            ? List.of()
            : client.pods().inNamespace(template.namespace()).list(ours).getItems();
    ListMultimap<String, Pod> byOwner =
        Multimaps.index(
            pods,
            pod ->
                pod.getMetadata()
                    .getLabels()
                    .getOrDefault("batch.kubernetes.io/controller-uid", ""));
    Map<String, AgentJob> found = new HashMap<>();
    for (Job job : jobs) {
      found.put(
          job.getMetadata().getLabels().get(JobTemplate.JOB_LABEL),
          new AgentJob(job, byOwner.get(job.getMetadata().getUid())));
    }
    return found;
  }

  /** Empty if another replica was quicker. */
  Optional<AgentJob> create(Order order) {
    return createIfAbsent(template.jobFor(order)).map(job -> new AgentJob(job, List.of()));
  }

  /** The Job owns the Secret, so Kubernetes deletes them together. */
  void giveToken(AgentJob agents, String token) {
    Job job = agents.job();
    var _ =
        createIfAbsent(
            new SecretBuilder()
                .withNewMetadata()
                .withName(JobTemplate.secretOf(job))
                .withNamespace(template.namespace())
                .addNewOwnerReference()
                .withApiVersion("batch/v1")
                .withKind("Job")
                .withName(job.getMetadata().getName())
                .withUid(agents.uid())
                .endOwnerReference()
                .endMetadata()
                .withImmutable(true)
                .addToStringData(JobTemplate.TOKEN_KEY, token)
                .build());
  }

  /** Only the Job as it was seen, and not one that another replica has since put in its place. */
  void delete(AgentJob agents) {
    try {
      client
          .resource(agents.job())
          .lockResourceVersion(agents.job().getMetadata().getResourceVersion())
          .delete();
    } catch (KubernetesClientException e) {
      throwUnlessConflict(e);
    }
  }

  /** Why Kubernetes last refused to create one of a Job's pods, as it does for a quota. */
  Optional<String> refusalOfPods(AgentJob agents) {
    return client
        .v1()
        .events()
        .inNamespace(template.namespace())
        .withFields(Map.of("involvedObject.uid", agents.uid(), "reason", "FailedCreate"))
        .list()
        .getItems()
        .stream()
        .max(Comparator.comparing(event -> requireNonNullElse(event.getLastTimestamp(), "")))
        .map(event -> event.getMessage().replaceFirst(".*pods \"[^\"]*\" is forbidden: ", ""));
  }

  private <T extends HasMetadata> Optional<T> createIfAbsent(T resource) {
    try {
      return Optional.of(client.resource(resource).create());
    } catch (KubernetesClientException e) {
      throwUnlessConflict(e);
      return Optional.empty();
    }
  }

  private static void throwUnlessConflict(KubernetesClientException failure) {
    if (failure.getCode() != HttpStatus.CONFLICT.value()) {
      throw failure;
    }
  }
}
