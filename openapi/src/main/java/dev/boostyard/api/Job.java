package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A submitted job.
 *
 * @param id never changes, and is never used again
 * @param spec what was submitted, with every default filled in
 * @param reason what the job waits for
 * @param attempt from 1; it rises each time that a gang is given up, for whatever reason
 * @param bestIteration the best round under early stopping, from 0 as in XGBoost
 * @param model the id of the model, once the job is complete. Code need not leave one, and scoring
 *     makes none.
 * @param error why the job failed
 * @param steps one per node of the current attempt, by rank, and then any relay
 * @param startedAt when the current attempt was placed
 * @param relay of a federated job
 * @param submittedParams params without the defaults, and without what training chose
 * @param trials of a search
 * @param scored of a job that scores
 */
public record Job(
    String id,
    @JsonUnwrapped JobSpec spec,
    String team,
    JobStatus status,
    @Nullable String reason,
    int attempt,
    Progress progress,
    @Nullable Integer bestIteration,
    @Nullable String model,
    @Nullable JobError error,
    List<Step> steps,
    Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    @Nullable Relay relay,
    @Nullable Map<String, @Nullable Object> submittedParams,
    @Nullable TrialProgress trials,
    @Nullable ScoringProgress scored) {

  public String name() {
    return Objects.requireNonNull(spec.name());
  }
}
