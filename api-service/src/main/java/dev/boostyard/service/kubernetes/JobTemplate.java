package dev.boostyard.service.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.JobKind;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.checks.OnDemandAgents;
import dev.boostyard.service.jobs.lifecycle.OnDemandJobs.Order;
import dev.boostyard.service.support.Secrets;
import dev.boostyard.store.jobs.AcceptedSpec;
import dev.boostyard.store.jobs.NodeNeeds;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The operator's manifest of a Kubernetes Job, whose first container runs {@code boostyard agent}.
 * It has the image, the namespace and the service's URL; a job adds its size, resources and token.
 */
final class JobTemplate implements OnDemandAgents {
  static final String JOB_LABEL = "boostyard.dev/job";
  static final String TOKEN_KEY = "token";

  /** Tells apart the Jobs of two services in one namespace. */
  static final String INSTANCE_LABEL = "app.kubernetes.io/instance";

  private static final String TOKEN_ANNOTATION = "boostyard.dev/token-secret";
  private static final int LONGEST_NAME = 30;
  private static final long AGENT_BYTES = 256 << 20;
  private static final long LEAST_ESTIMATED_BYTES = 1 << 30;

  /** Kubernetes waits ever longer to replace a failed pod. A Job that gives up is made anew. */
  private static final int SPARE_POD_FAILURES = 3;

  private final Job template;
  private final boolean isDefault;

  JobTemplate(String manifest, boolean isDefault) {
    this.template = new KubernetesSerialization().unmarshal(manifest, Job.class);
    this.isDefault = isDefault;
    if (template.getMetadata() == null
        || template.getMetadata().getNamespace() == null
        || !template.getMetadata().getLabels().containsKey(INSTANCE_LABEL)
        || template.getSpec() == null
        || template.getSpec().getTemplate() == null
        || pod() == null
        || pod().getContainers().isEmpty()) {
      throw new IllegalArgumentException(
          "the Job needs a namespace, the label %s and a container".formatted(INSTANCE_LABEL));
    }
  }

  String namespace() {
    return template.getMetadata().getNamespace();
  }

  String instance() {
    return requireNonNull(template.getMetadata().getLabels().get(INSTANCE_LABEL));
  }

  @Override
  public boolean areDefault() {
    return isDefault;
  }

  @Override
  public void check(AcceptedSpec spec) {
    if (spec.kind() instanceof JobKind.Code
        && !pod().getContainers().getFirst().getArgs().contains("--allow-code")) {
      throw ApiException.invalid(
          "the pods of this service run no code; set agents to shared, or ask an operator to allow"
              + " it");
    }
    spec.agentLabels()
        .forEach(
            (key, value) -> {
              String fixed = pod().getNodeSelector().getOrDefault(key, value);
              if (!fixed.equals(value)) {
                throw ApiException.invalid(
                    "agent_labels has %s=%s, but this service's pods run only where it is %s",
                    key, value, fixed);
              }
            });
  }

  /** Its name follows from the job, so that of two replicas only one can create it. */
  Job jobFor(Order order) {
    String name = nameFor(order);
    // The Secret of an earlier Job of this name may not have been collected yet.
    String secret = name + "-" + Secrets.randomHex(3);
    int pods = order.terms().numNodes();
    Map<String, String> labels =
        Map.of(JOB_LABEL, order.id().toString(), INSTANCE_LABEL, instance());
    Job job =
        new JobBuilder(template)
            .editMetadata()
            .withName(name)
            .addToLabels(labels)
            .addToAnnotations(
                Map.of(
                    "boostyard.dev/name",
                    order.name(),
                    "boostyard.dev/team",
                    order.team(),
                    TOKEN_ANNOTATION,
                    secret))
            .endMetadata()
            .editSpec()
            .withCompletionMode("Indexed")
            .withCompletions(pods)
            .withParallelism(pods)
            .withBackoffLimit(pods + SPARE_POD_FAILURES)
            .editTemplate()
            .editOrNewMetadata()
            .addToLabels(labels)
            .endMetadata()
            .editSpec()
            .withRestartPolicy("Never")
            .addToNodeSelector(order.needs().labels().toLabels())
            .endSpec()
            .endTemplate()
            .endSpec()
            .build();
    List<Container> containers = job.getSpec().getTemplate().getSpec().getContainers();
    containers.set(0, agentFor(order, containers.getFirst(), secret));
    return job;
  }

  /** The name of the Secret that a Job's pods take their token from. */
  static String secretOf(Job job) {
    return requireNonNull(job.getMetadata().getAnnotations().get(TOKEN_ANNOTATION));
  }

  private static Container agentFor(Order order, Container given, String secret) {
    NodeNeeds needs = order.needs();
    long memory = nodeMemory(order);
    Map<String, Quantity> resources = new HashMap<>();
    resources.put("cpu", new Quantity(String.valueOf(needs.cpu())));
    resources.put("memory", new Quantity(Math.ceilDiv(memory + AGENT_BYTES, 1 << 20) + "Mi"));
    if (needs.gpu() > 0) {
      resources.put("nvidia.com/gpu", new Quantity(String.valueOf(needs.gpu())));
    }
    var agent =
        new ContainerBuilder(given)
            .addToArgs(
                "--name=$(POD_NAME)",
                "--slots=1",
                "--cpu=" + needs.cpu(),
                "--memory=" + memory,
                "--fail-if-stopped")
            .addNewEnv()
            .withName("POD_NAME")
            .withNewValueFrom()
            .withNewFieldRef("v1", "metadata.name")
            .endValueFrom()
            .endEnv()
            .addNewEnv()
            .withName("BOOSTYARD_TOKEN")
            .withNewValueFrom()
            .withNewSecretKeyRef(TOKEN_KEY, secret, false)
            .endValueFrom()
            .endEnv()
            .editOrNewResources()
            .addToRequests(resources)
            .addToLimits(resources)
            .endResources();
    needs
        .labels()
        .toLabels()
        .forEach((key, value) -> agent.addToArgs("--label=" + key + "=" + value));
    return agent.build();
  }

  /** A pod cannot borrow memory as a node of a shared agent can, so an estimate gets half more. */
  private static long nodeMemory(Order order) {
    NodeNeeds needs = order.needs();
    return needs.memoryBytes() > 0
        ? needs.memoryBytes()
        : Math.max(
            LEAST_ESTIMATED_BYTES, needs.estimate().perNode(order.terms().minNodes()) * 3 / 2);
  }

  private static String nameFor(Order order) {
    String plain = order.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-");
    return plain.substring(0, Math.min(plain.length(), LONGEST_NAME))
        + "-"
        + order.id().toString().substring(0, 8);
  }

  private PodSpec pod() {
    return template.getSpec().getTemplate().getSpec();
  }
}
