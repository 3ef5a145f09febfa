package dev.boostyard.store.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.JobKind;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.Resources;
import dev.boostyard.store.NameSet;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A spec whose defaults are filled in.
 *
 * @param memoryBytes of a node; 0 leaves it to the estimate
 * @param whole the spec as the API shows it, from which the engine reads its own settings
 */
public record AcceptedSpec(
    String name,
    String runtime,
    JobKind kind,
    int numNodes,
    int minNodes,
    int cpu,
    int gpu,
    long memoryBytes,
    Map<String, String> agentLabels,
    AgentSource agents,
    int priority,
    int maxAttempts,
    Optional<Duration> deadline,
    Map<String, String> tags,
    JobSpec whole) {
  /** Enough for Python with XGBoost loaded. */
  private static final long USUAL_MEMORY = 256 << 20;

  public static AcceptedSpec of(JobSpec complete) {
    Resources resources = requireNonNull(complete.resourcesPerNode());
    return new AcceptedSpec(
        requireNonNull(complete.name()),
        requireNonNull(complete.runtime()),
        JobKind.of(complete),
        requireNonNull(complete.numNodes()),
        requireNonNull(complete.minNodes()),
        requireNonNull(resources.cpu()),
        requireNonNullElse(resources.gpu(), 0),
        resources.memory() == null ? 0 : Quantities.parseBytes(resources.memory()),
        requireNonNullElse(complete.agentLabels(), Map.of()),
        AgentSource.of(complete),
        requireNonNull(complete.priority()),
        requireNonNull(complete.maxAttempts()),
        Optional.ofNullable(complete.deadlineSeconds()).map(Duration::ofSeconds),
        requireNonNull(complete.tags()),
        complete);
  }

  /** What each node needs of its agent, given how much memory the work should take. */
  public NodeNeeds needs(MemoryEstimate estimate, CodeAuthor author) {
    return new NodeNeeds(cpu, gpu, memoryBytes, estimate, NameSet.ofLabels(agentLabels), author);
  }

  /** The same for work whose size only the nodes will learn. */
  public NodeNeeds needsOfUnknownSize(CodeAuthor author) {
    return needs(new MemoryEstimate(memoryBytes > 0 ? memoryBytes : USUAL_MEMORY, 0), author);
  }
}
