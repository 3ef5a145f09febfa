package dev.boostyard.service.jobs.checks;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.Resources;
import dev.boostyard.api.TrainingRuntime;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Spelling;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Labels;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Plural;
import dev.boostyard.service.support.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Checks and completes the part of a spec that does not depend on its data. */
public final class JobDefaults {
  public static final int MAX_NODES = 1024;

  private static final TrainingRuntime HIST =
      new TrainingRuntime(
          "hist", "Boostyard's histogram trainer, with XGBoost's parameters and model format");

  private static final TrainingRuntime CODE =
      new TrainingRuntime(
          "xgboost-distributed",
          "Your own Python function or command on each node, with the DMLC_* variables");

  private static final TrainingRuntime STOCK =
      new TrainingRuntime(
          FederatedJobs.STOCK, "A relay for sites that run their own federated XGBoost");

  /** In the order of their names. */
  public static final List<TrainingRuntime> RUNTIMES = List.of(HIST, CODE, STOCK);

  private static final int MAX_CPU = 1024;
  private static final int MAX_GPU = 64;
  private static final long MIN_MEMORY = 128 << 20;
  private static final long MAX_MEMORY = 1L << 46;
  private static final int MAX_PRIORITY = 100;
  private static final int DEFAULT_ATTEMPTS = 5;
  private static final int MAX_ATTEMPTS = 1000;
  private static final int MAX_TAGS = 100;
  private static final int MAX_TAG_LENGTH = 4096;

  private JobDefaults() {}

  public static JobSpec complete(JobSpec spec) {
    int nodes = within("num_nodes", requireNonNullElse(spec.numNodes(), 1), 1, MAX_NODES);
    Resources resources = requireNonNullElse(spec.resourcesPerNode(), Resources.builder().build());
    String runtime = runtime(spec);
    boolean runsCode = runtime.equals(CODE.name());
    JobSpec.Builder completed = spec.toBuilder();
    int gpus;
    if (runsCode) {
      completed.code(CodeChecks.complete(spec)).params(Map.of());
      gpus = within("resources_per_node.gpu", requireNonNullElse(resources.gpu(), 0), 0, MAX_GPU);
    } else if (runtime.equals(STOCK.name())) {
      CodeChecks.refuseTraining(spec, "the runtime hist", "its sites choose that themselves");
      completed.params(Map.of());
      gpus = 0;
    } else if (spec.scoring() != null) {
      ScoringChecks.refuseTraining(spec);
      completed.params(Map.of());
      gpus = within("resources_per_node.gpu", requireNonNullElse(resources.gpu(), 0), 0, 0);
    } else {
      TuningChecks.checkSize(spec.search());
      Map<String, @Nullable Object> params = params(spec, resources);
      completed.data(data(spec)).params(params);
      gpus = gpus(resources.gpu(), params);
    }
    Integer deadline = spec.deadlineSeconds();
    if (deadline != null) {
      within("deadline_seconds", deadline, 1, Integer.MAX_VALUE);
    }
    return completed
        .name(name(spec))
        .runtime(runtime)
        .numNodes(nodes)
        .minNodes(within("min_nodes", requireNonNullElse(spec.minNodes(), nodes), 1, nodes))
        .resourcesPerNode(
            resources.toBuilder()
                .cpu(
                    within(
                        "resources_per_node.cpu",
                        requireNonNullElse(resources.cpu(), 1),
                        1,
                        MAX_CPU))
                .memory(memory(resources.memory()))
                .gpu(gpus)
                .build())
        .agentLabels(labels(requireNonNullElse(spec.agentLabels(), Map.of())))
        .priority(
            within("priority", requireNonNullElse(spec.priority(), 0), -MAX_PRIORITY, MAX_PRIORITY))
        .maxAttempts(
            within(
                "max_attempts",
                requireNonNullElse(spec.maxAttempts(), DEFAULT_ATTEMPTS),
                1,
                MAX_ATTEMPTS))
        .tags(tags(requireNonNullElse(spec.tags(), Map.of())))
        .build();
  }

  public static int within(String field, int value, int least, int most) {
    if (value < least || value > most) {
      throw ApiException.invalid("%s is %d; choose from %d to %d", field, value, least, most)
          .about(field);
    }
    return value;
  }

  private static String name(JobSpec spec) {
    String name = requireNonNullElse(spec.name(), "job-" + Secrets.randomHex(5));
    if (!Names.isValid(name)) {
      throw ApiException.invalid("name is '%s'; %s", name, Names.RULE).about("name");
    }
    return name;
  }

  private static String runtime(JobSpec spec) {
    String name = spec.runtime();
    List<String> names = RUNTIMES.stream().map(TrainingRuntime::name).toList();
    if (name != null && !names.contains(name)) {
      throw ApiException.invalid("there is no runtime '%s'%s", name, Spelling.hint(name, names));
    }
    return requireNonNullElse(name, spec.code() == null ? HIST.name() : CODE.name());
  }

  private static JobData data(JobSpec spec) {
    if (spec.code() != null) {
      throw ApiException.invalid("the runtime hist runs no code; choose %s", CODE.name());
    }
    JobData data = spec.data();
    if (data == null) {
      throw ApiException.invalid("data needs a value").about("data");
    }
    return data.toBuilder().evals(requireNonNullElse(data.evals(), List.of())).build();
  }

  /** Asking for a GPU is asking to train on it. */
  private static Map<String, @Nullable Object> params(JobSpec spec, Resources resources) {
    Map<String, @Nullable Object> params = new LinkedHashMap<>();
    if (spec.params() != null) {
      params.putAll(spec.params());
    }
    if (requireNonNullElse(resources.gpu(), 0) > 0) {
      params.putIfAbsent("device", "cuda");
    }
    return params;
  }

  private static int gpus(@Nullable Integer asked, Map<String, @Nullable Object> params) {
    OptionalInt device = Parameters.of(params).gpu();
    if (device.orElse(0) != 0) {
      throw ApiException.invalid(
              "device is %s, but a node sees only the GPU that its agent lends it; write cuda",
              params.get("device"))
          .about("device");
    }
    int needed = device.isPresent() ? 1 : 0;
    if (asked != null && asked != needed) {
      throw ApiException.invalid(
              "resources_per_node.gpu is %d, but with device %s a node uses %s",
              asked, device.isPresent() ? "cuda" : "cpu", Plural.of(needed, "GPU"))
          .about("resources_per_node.gpu");
    }
    return needed;
  }

  private static @Nullable String memory(@Nullable String memory) {
    if (memory != null) {
      long bytes;
      try {
        bytes = Quantities.parseBytes(memory);
      } catch (IllegalArgumentException e) {
        throw ApiException.invalid("resources_per_node.memory: %s", e.getMessage())
            .about("resources_per_node.memory");
      }
      if (bytes < MIN_MEMORY || bytes > MAX_MEMORY) {
        throw ApiException.invalid(
                "resources_per_node.memory is %s; choose from %s to %s",
                memory, Quantities.formatBytes(MIN_MEMORY), Quantities.formatBytes(MAX_MEMORY))
            .about("resources_per_node.memory");
      }
    }
    return memory;
  }

  private static Map<String, String> labels(Map<String, String> labels) {
    if (!Labels.areValid(labels)) {
      throw ApiException.invalid("agent_labels: %s", Labels.RULE).about("agent_labels");
    }
    return labels;
  }

  private static Map<String, String> tags(Map<String, String> tags) {
    if (tags.size() > MAX_TAGS
        || tags.entrySet().stream()
            .anyMatch(tag -> tag.getKey().length() + tag.getValue().length() > MAX_TAG_LENGTH)) {
      throw ApiException.invalid(
          "a job may have %d tags, of %d characters each", MAX_TAGS, MAX_TAG_LENGTH);
    }
    return tags;
  }
}
