package dev.boostyard.api;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job at a glance.
 *
 * @param reason what the job waits for
 * @param mostNodes the size of the largest gang that has a log, or num_nodes if that is more
 * @param best null until a metric has a value. The model need not end at its round.
 * @param score what the job's model scores, or would if the job ended now
 * @param error why the job failed
 * @param firstStartedAt when the first attempt was placed
 * @param trials of a search
 * @param scored of a job that scores
 */
public record JobSummary(
    String id,
    String name,
    String runtime,
    JobStatus status,
    @Nullable String reason,
    int attempt,
    int numNodes,
    int mostNodes,
    Progress progress,
    @Nullable BestMetric best,
    @Nullable Score score,
    @Nullable JobError error,
    Map<String, String> tags,
    Instant createdAt,
    @Nullable Instant firstStartedAt,
    @Nullable Instant finishedAt,
    @Nullable TrialProgress trials,
    @Nullable ScoringProgress scored) {}
