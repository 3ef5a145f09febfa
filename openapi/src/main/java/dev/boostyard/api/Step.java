package dev.boostyard.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The status of one node.
 *
 * @param name "node-" and the rank, or "relay"
 * @param phase what a running node is doing
 * @param agent where it was placed
 */
public record Step(
    String name,
    StepStatus status,
    @Nullable String phase,
    @Nullable String agent,
    String device,
    int deviceCount,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt) {}
