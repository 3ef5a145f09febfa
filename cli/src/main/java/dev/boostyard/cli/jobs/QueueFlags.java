package dev.boostyard.cli.jobs;

import dev.boostyard.api.JobSpec;
import dev.boostyard.cli.support.TimeSpan;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** When and where a job runs, and how often it is tried. */
public final class QueueFlags {
  public static final String HEADING = "%nQueueing and recovery:%n";

  static final String MIN_NODES_HELP =
      "The smallest gang that will do while there is no more room.";

  @Option(names = "--min-nodes", paramLabel = "N", description = MIN_NODES_HELP)
  private @Nullable Integer minNodes;

  @Option(
      names = "--priority",
      paramLabel = "N",
      description = "From -100 to 100; 0 by default. A job may pre-empt lower ones.")
  private @Nullable Integer priority;

  @Option(
      names = "--max-attempts",
      paramLabel = "N",
      description = "How many attempts may fail before the job does; 5 by default.")
  private @Nullable Integer maxAttempts;

  @Option(
      names = "--deadline",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description = "Fail the job if it has not ended in this time, such as 2h.")
  private @Nullable Duration deadline;

  @Option(
      names = "--agent-label",
      paramLabel = "KEY=VALUE",
      description = "Run only on agents with this label.")
  private Map<String, String> agentLabels = new LinkedHashMap<>();

  @Option(
      names = "--agents",
      paramLabel = "SOURCE",
      description = "shared, kubernetes or own; the service chooses by default.")
  private @Nullable String agents;

  public JobSpec.Builder addTo(JobSpec.Builder spec) {
    return spec.minNodes(minNodes)
        .priority(priority)
        .maxAttempts(maxAttempts)
        .deadlineSeconds(TimeSpan.seconds(deadline))
        .agentLabels(agentLabels)
        .agents(agents);
  }
}
