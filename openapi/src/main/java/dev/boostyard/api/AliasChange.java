package dev.boostyard.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An alias was set, moved or removed.
 *
 * @param fromVersion null if it was new
 * @param toVersion null if it was removed
 * @param forced whether the check of signatures was waived
 * @param changedBy the name of the token that changed it
 * @param tokenId that token's id
 */
public record AliasChange(
    String name,
    String alias,
    @Nullable Integer fromVersion,
    @Nullable Integer toVersion,
    boolean forced,
    String changedBy,
    String tokenId,
    Instant changedAt) {}
