package dev.boostyard.store.jobs;

import jakarta.persistence.Embeddable;

/**
 * Roughly how much memory a job's nodes need.
 *
 * @param fixedBytes what every node needs, however few its rows
 * @param sharedBytes what the rows need, which the nodes divide among them
 */
@Embeddable
public record MemoryEstimate(long fixedBytes, long sharedBytes) {
  public long perNode(int nodes) {
    return fixedBytes + Math.ceilDiv(sharedBytes, nodes);
  }

  /**
   * The fewest nodes that would do with this much each; {@code Integer.MAX_VALUE} if none would.
   */
  public int nodesFor(long bytesPerNode) {
    if (bytesPerNode >= perNode(1)) {
      return 1;
    }
    return bytesPerNode <= fixedBytes
        ? Integer.MAX_VALUE
        : Math.clamp(Math.ceilDiv(sharedBytes, bytesPerNode - fixedBytes), 1, Integer.MAX_VALUE);
  }
}
