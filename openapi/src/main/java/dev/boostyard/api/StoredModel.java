package dev.boostyard.api;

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
 * @param metrics by set and metric, at the best round or else the last
 * @param importances by importance type and feature; null in lists
 * @param contentHash "sha256:" and the hash of the stored file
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
    Instant createdAt) {}
