package dev.boostyard.api;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job at a glance.
 *
 * @param reason what the job waits for
 * @param best null until a metric has a value
 * @param error why the job failed
 * @param firstStartedAt when the first attempt was placed
 */
public record JobSummary(
    String id,
    String name,
    String runtime,
    JobStatus status,
    @Nullable String reason,
    int attempt,
    int numNodes,
    Progress progress,
    @Nullable BestMetric best,
    @Nullable JobError error,
    Map<String, String> tags,
    Instant createdAt,
    @Nullable Instant firstStartedAt,
    @Nullable Instant finishedAt) {}
