package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.support.ExecutionContext;

/**
 * What a job trains on.
 *
 * @param all the whole gang, and this node's threads
 * @param rowsOnEveryNode whether each node can train a model by itself
 * @param vectorLeaves whether a device holds gradient pairs and histograms for every output
 */
public record Cores(
    ExecutionContext all,
    boolean rowsOnEveryNode,
    Device.Factory devices,
    boolean onGpu,
    boolean vectorLeaves) {

  /** All threads, with the nodes that share rows with this one. */
  public ExecutionContext together() {
    return rowsOnEveryNode ? new ExecutionContext(Collective.alone(), all.threads()) : all;
  }

  /** The nodes that train other models than this one. */
  Collective peers() {
    return rowsOnEveryNode ? all.gang() : Collective.alone();
  }
}
