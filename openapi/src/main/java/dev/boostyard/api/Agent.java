package dev.boostyard.api;

import java.time.Instant;
import java.util.Map;

/**
 * A machine that runs nodes.
 *
 * @param connected whether it has been heard from in the last seconds
 * @param draining whether it is stopping, and takes no new nodes
 * @param used what its nodes have reserved
 * @param overcommitsCpu whether its nodes may reserve more cores than it has
 * @param code how it runs users' code: none, unisolated or isolated
 */
public record Agent(
    String name,
    boolean connected,
    boolean draining,
    Map<String, String> labels,
    Capacity capacity,
    Capacity used,
    boolean overcommitsCpu,
    Instant lastHeardAt,
    String code) {

  /** An agent that runs no code. */
  public Agent(
      String name,
      boolean connected,
      boolean draining,
      Map<String, String> labels,
      Capacity capacity,
      Capacity used,
      boolean overcommitsCpu,
      Instant lastHeardAt) {
    this(name, connected, draining, labels, capacity, used, overcommitsCpu, lastHeardAt, "none");
  }
}
