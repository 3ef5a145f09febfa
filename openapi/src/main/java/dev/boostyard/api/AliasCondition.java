package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * When an alias may be removed.
 *
 * @param expectedVersion refuse unless it points to this version now
 */
public record AliasCondition(@Nullable Integer expectedVersion) {}
