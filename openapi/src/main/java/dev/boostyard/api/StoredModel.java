package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.auto.value.AutoBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model kept by the service. It outlives its job and its dataset.
 *
 * @param job the name of the job that trained it; null if it was imported
 * @param label the columns that it was trained to predict; null where that was not recorded
 * @param dataset the id of the training dataset, which may have been deleted since
 * @param datasetName that dataset's filename, or the name of data that lay at the agents
 * @param datasetHash the content hash of the training data
 * @param readOptions the options that the training data was read with
 * @param params the parameters it was trained with
 * @param bestIteration the round that early stopping chose, from 0
 * @param defaultRounds how many rounds predict unless a request chooses; null in lists
 * @param metrics by set and metric, at the best round or else the last. A search adds the set
 *     best_trial, whose score is optimistic.
 * @param importances by importance type and feature; null in lists
 * @param contentHash "sha256:" and the hash of the stored file
 * @param continuedFrom the id of the model that it added rounds to, which may have been deleted
 * @param continuedFromVersion such as churn@2, if that model was registered
 * @param versions what it is registered as; at most one version of each name
 * @param expiresAt when a temporary model will be deleted; null for any other
 * @param alreadyStored in the answer to an import, whether the team had these bytes before
 */
public record StoredModel(
    String id,
    @Nullable String job,
    @Nullable String jobId,
    @Nullable List<String> label,
    @Nullable String dataset,
    @Nullable String datasetName,
    @Nullable String datasetHash,
    @Nullable ReadOptions readOptions,
    Map<String, Object> params,
    int rounds,
    @Nullable Integer bestIteration,
    @Nullable Integer defaultRounds,
    Map<String, Map<String, @Nullable Double>> metrics,
    @Nullable Map<String, Map<String, Double>> importances,
    long sizeBytes,
    String contentHash,
    Instant createdAt,
    @Nullable String continuedFrom,
    @Nullable String continuedFromVersion,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<RegisteredVersion> versions,
    @Nullable Instant expiresAt,
    @Nullable Boolean alreadyStored) {
  public static Builder builder() {
    return new AutoBuilder_StoredModel_Builder().metrics(Map.of()).versions(List.of());
  }

  public Builder toBuilder() {
    return new AutoBuilder_StoredModel_Builder(this);
  }

  /** Builds a {@link StoredModel}. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder id(String id);

    public abstract Builder job(@Nullable String job);

    public abstract Builder jobId(@Nullable String jobId);

    public abstract Builder label(@Nullable List<String> label);

    public abstract Builder dataset(@Nullable String dataset);

    public abstract Builder datasetName(@Nullable String datasetName);

    public abstract Builder datasetHash(@Nullable String datasetHash);

    public abstract Builder readOptions(@Nullable ReadOptions readOptions);

    public abstract Builder params(Map<String, Object> params);

    public abstract Builder rounds(int rounds);

    public abstract Builder bestIteration(@Nullable Integer bestIteration);

    public abstract Builder defaultRounds(@Nullable Integer defaultRounds);

    public abstract Builder metrics(Map<String, Map<String, @Nullable Double>> metrics);

    public abstract Builder importances(@Nullable Map<String, Map<String, Double>> importances);

    public abstract Builder sizeBytes(long sizeBytes);

    public abstract Builder contentHash(String contentHash);

    public abstract Builder createdAt(Instant createdAt);

    public abstract Builder continuedFrom(@Nullable String continuedFrom);

    public abstract Builder continuedFromVersion(@Nullable String continuedFromVersion);

    public abstract Builder versions(List<RegisteredVersion> versions);

    public abstract Builder expiresAt(@Nullable Instant expiresAt);

    public abstract Builder alreadyStored(@Nullable Boolean alreadyStored);

    public abstract StoredModel build();
  }
}
