package dev.boostyard.store.jobs;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.NameSet;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import org.hibernate.annotations.EmbeddedColumnNaming;

/**
 * What each node of a job needs of its agent.
 *
 * @param memoryBytes as the job asked; 0 leaves it to the estimate
 */
@Embeddable
public record NodeNeeds(
    int cpu,
    int gpu,
    long memoryBytes,
    @Embedded @EmbeddedColumnNaming("estimate_%s") MemoryEstimate estimate,
    NameSet labels,
    @Enumerated(EnumType.STRING) CodeAuthor codeAuthor) {

  /** What the relay of a federated job reserves. */
  public static final Capacity RELAY = new Capacity(1, 1, 256 << 20, 0);

  /** Of a job without code. */
  public NodeNeeds(int cpu, int gpu, long memoryBytes, MemoryEstimate estimate, NameSet labels) {
    this(cpu, gpu, memoryBytes, estimate, labels, CodeAuthor.NOBODY);
  }

  /** What one node of a gang of this size reserves. */
  public Capacity inGangOf(int nodes) {
    return new Capacity(1, cpu, memoryBytes > 0 ? memoryBytes : estimate.perNode(nodes), gpu);
  }

  /** The smallest gang whose nodes would not run out of the memory that the job asked for. */
  public int fewestNodes() {
    return memoryBytes > 0 ? estimate.nodesFor(memoryBytes) : 1;
  }
}
