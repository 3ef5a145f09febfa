package dev.boostyard.api;

import java.time.Instant;

/**
 * A prefix under which a team may register data.
 *
 * @param writable whether the team's jobs may also write scores below it
 */
public record AllowedSource(
    String id, String team, String prefix, Instant createdAt, boolean writable) {}
