package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.Resources;
import dev.boostyard.api.TrainingRuntime;
import dev.boostyard.engine.internal.support.Spelling;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Secrets;
import dev.boostyard.service.web.ApiException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks and completes the part of a spec that does not depend on its data. */
final class JobDefaults {
  private static final TrainingRuntime HIST =
      new TrainingRuntime(
          "hist", "Boostyard's histogram trainer, with XGBoost's parameters and model format");

  /** In the order of their names. */
  static final List<TrainingRuntime> RUNTIMES = List.of(HIST);

  private static final int MAX_NODES = 1024;
  private static final int MAX_CPU = 1024;
  private static final long MIN_MEMORY = 128 << 20;
  private static final long MAX_MEMORY = 1L << 46;
  private static final int MAX_TAGS = 100;
  private static final int MAX_TAG_LENGTH = 4096;

  private JobDefaults() {}

  static JobSpec complete(JobSpec spec) {
    String name = requireNonNullElse(spec.name(), "job-" + Secrets.randomHex(5));
    if (!Names.isValid(name)) {
      throw ApiException.invalid("name is '%s'; %s", name, Names.RULE);
    }
    return spec.toBuilder()
        .name(name)
        .runtime(runtime(spec.runtime()))
        .numNodes(count("num_nodes", spec.numNodes(), MAX_NODES))
        .resourcesPerNode(
            resources(requireNonNullElse(spec.resourcesPerNode(), Resources.builder().build())))
        .data(
            spec.data().toBuilder()
                .evals(requireNonNullElse(spec.data().evals(), List.of()))
                .build())
        .params(requireNonNullElse(spec.params(), Map.of()))
        .tags(tags(requireNonNullElse(spec.tags(), Map.of())))
        .build();
  }

  private static String runtime(@Nullable String name) {
    List<String> names = RUNTIMES.stream().map(TrainingRuntime::name).toList();
    if (name != null && !names.contains(name)) {
      throw ApiException.invalid("there is no runtime '%s'%s", name, Spelling.hint(name, names));
    }
    return requireNonNullElse(name, HIST.name());
  }

  private static Resources resources(Resources resources) {
    String memory = resources.memory();
    if (memory != null) {
      long bytes;
      try {
        bytes = Quantities.parseBytes(memory);
      } catch (IllegalArgumentException e) {
        throw ApiException.invalid("resources_per_node.memory: %s", e.getMessage());
      }
      if (bytes < MIN_MEMORY || bytes > MAX_MEMORY) {
        throw ApiException.invalid(
            "resources_per_node.memory is %s; choose from %s to %s",
            memory, Quantities.formatBytes(MIN_MEMORY), Quantities.formatBytes(MAX_MEMORY));
      }
    }
    return resources.toBuilder()
        .cpu(count("resources_per_node.cpu", resources.cpu(), MAX_CPU))
        .build();
  }

  private static int count(String field, @Nullable Integer given, int max) {
    int count = requireNonNullElse(given, 1);
    if (count < 1 || count > max) {
      throw ApiException.invalid("%s is %d; choose from 1 to %d", field, count, max);
    }
    return count;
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
