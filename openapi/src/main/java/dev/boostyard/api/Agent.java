package dev.boostyard.api;

import java.time.Instant;

/**
 * A machine that runs nodes.
 *
 * @param connected whether it takes new nodes
 * @param used what its nodes have reserved
 * @param overcommitsCpu whether its nodes may reserve more cores than it has
 */
public record Agent(
    String name,
    boolean connected,
    Capacity capacity,
    Capacity used,
    boolean overcommitsCpu,
    Instant lastHeardAt) {}
