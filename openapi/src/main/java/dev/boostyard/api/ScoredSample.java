package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of a dataset with their predictions. Each list has one item for each row, or none.
 *
 * @param model the model's id
 * @param modelName the registered name that was asked for; null if an id was
 * @param modelVersion the version of that name which answered
 * @param datasetRows how many rows the sample was taken from
 * @param predictions of the chosen output
 * @param predictedClasses a classifier's most probable class, by its number
 * @param labels the label's value or, for a classifier, its class number; null where it is missing
 *     or is no class of the model
 */
public record ScoredSample(
    String model,
    @Nullable String modelName,
    @Nullable Integer modelVersion,
    long datasetRows,
    List<Float> predictions,
    List<Integer> predictedClasses,
    List<@Nullable Float> labels,
    List<SampledFeature> features,
    List<String> warnings) {}
