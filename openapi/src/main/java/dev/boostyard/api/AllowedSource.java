package dev.boostyard.api;

import java.time.Instant;

/** A prefix under which a team may register data. */
public record AllowedSource(String id, String team, String prefix, Instant createdAt) {}
