package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * How far a job that scores has come.
 *
 * @param rows those in finished parts
 * @param modelVersion the version that scores, such as churn@3, unless the job named an id
 */
public record ScoringProgress(long rows, long totalRows, @Nullable String modelVersion) {}
