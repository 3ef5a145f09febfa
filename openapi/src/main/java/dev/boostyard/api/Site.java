package dev.boostyard.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An organisation that trains with others, and keeps its rows.
 *
 * @param connected whether its agent is. A site that runs stock XGBoost has none.
 * @param teams those that its agent last let train on it
 */
public record Site(
    String name,
    boolean connected,
    List<String> teams,
    Instant createdAt,
    Instant expiresAt,
    @Nullable Instant revokedAt) {}
