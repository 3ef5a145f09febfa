package dev.boostyard.store.jobs;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Progress;
import dev.boostyard.api.ScoringProgress;
import dev.boostyard.api.TrialProgress;
import dev.boostyard.store.BlobRef;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** What a job has made so far: trials, rounds, metrics, and at last a model; or else scores. */
@Embeddable
public class JobOutput {
  private String paramsJson;
  private int roundsFinished;
  private int roundsPlanned;
  private int metricValues;
  private @Nullable Integer bestIteration;
  private @Nullable String trialsJson;
  private @Nullable String scoredJson;

  @Embedded
  @EmbeddedColumnNaming("upload_%s")
  private @Nullable BlobRef upload;

  private @Nullable Integer uploadRounds;

  @Embedded
  @EmbeddedColumnNaming("found_%s")
  private @Nullable FoundModel found;

  private @Nullable UUID modelId;

  /** What is known of an upload that code has left. */
  @Embeddable
  public record FoundModel(
      Integer rank, String format, String objective, @Nullable Integer bestIteration) {}

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected JobOutput() {}

  JobOutput(Map<String, ?> params, int rounds) {
    paramsJson = ApiJson.mapper().writeValueAsString(params);
    roundsPlanned = rounds;
  }

  /** With their defaults and, once the job is complete, as training used them. */
  public Map<String, Object> params() {
    return ApiJson.mapper().readValue(paramsJson, new TypeReference<>() {});
  }

  public Progress progress() {
    return new Progress(roundsFinished, roundsPlanned);
  }

  public void setProgress(Progress progress) {
    roundsFinished = progress.round();
    roundsPlanned = progress.total();
  }

  /** Null unless the job is a search. Scores that are not finite are as they were reported. */
  public @Nullable TrialProgress trials() {
    return trialsJson == null ? null : ApiJson.mapper().readValue(trialsJson, TrialProgress.class);
  }

  public void setTrials(TrialProgress trials) {
    trialsJson = ApiJson.mapper().writeValueAsString(trials);
  }

  /** Null unless the job scores. */
  public @Nullable ScoringProgress scored() {
    return scoredJson == null
        ? null
        : ApiJson.mapper().readValue(scoredJson, ScoringProgress.class);
  }

  public void setScored(ScoringProgress scored) {
    scoredJson = ApiJson.mapper().writeValueAsString(scored);
  }

  /** How many values of metrics have been reported, until they passed their limit. */
  public int metricValues() {
    return metricValues;
  }

  public void setMetricValues(int count) {
    metricValues = count;
  }

  public @Nullable Integer bestIteration() {
    return bestIteration;
  }

  public void setResult(@Nullable Integer bestIteration, Map<String, ?> params) {
    this.bestIteration = bestIteration;
    this.paramsJson = ApiJson.mapper().writeValueAsString(params);
  }

  public @Nullable BlobRef upload() {
    return upload;
  }

  public int uploadRounds() {
    return requireNonNull(uploadRounds);
  }

  public void setUpload(BlobRef upload, int rounds) {
    this.upload = upload;
    this.uploadRounds = rounds;
  }

  public @Nullable FoundModel found() {
    return found;
  }

  public void setFound(FoundModel found) {
    this.found = found;
  }

  /** Gives up the upload, which has become the given model or is of no more use. */
  public void releaseUpload(@Nullable UUID modelId) {
    this.upload = null;
    this.uploadRounds = null;
    this.found = null;
    this.modelId = modelId;
  }

  public @Nullable UUID modelId() {
    return modelId;
  }
}
