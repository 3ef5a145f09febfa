package dev.boostyard.cli.jobs;

import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Resources;
import dev.boostyard.cli.data.Inputs;
import dev.boostyard.cli.support.JsonFlag;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a job is named and handed in: the flags that {@code train} and {@code score} share. */
public final class SubmissionFlags {
  @Option(names = "--memory", paramLabel = "AMOUNT", description = "Memory per node, such as 8Gi.")
  private @Nullable String memory;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job's name; made up by default.")
  private @Nullable String name;

  @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "A note to keep with the job.")
  private Map<String, String> tags = new LinkedHashMap<>();

  @Option(names = "--by-reference", description = Inputs.BY_REFERENCE_HELP)
  private boolean byReference;

  @Option(
      names = "--detach",
      description = "Only submit the job, and print its name; see 'boostyard jobs'.")
  private boolean detach;

  @Mixin private JsonFlag json = new JsonFlag();

  public JobSpec.Builder addTo(JobSpec.Builder spec, @Nullable Integer cpu) {
    return spec.name(name)
        .tags(tags)
        .resourcesPerNode(Resources.builder().cpu(cpu).memory(memory).build());
  }

  public boolean byReference() {
    return byReference;
  }

  public boolean detaches() {
    return detach;
  }

  public JsonFlag json() {
    return json;
  }
}
