package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Predictions, in the order of the rows.
 *
 * @param model the model's id
 * @param modelName the registered name that was asked for; null if an id was
 * @param modelVersion the version of that name which answered
 * @param predictions as XGBoost's Booster.predict gives them
 * @param predictedLabels for classifiers, the likeliest class as the training data wrote it
 * @param leafIndices by row and tree
 * @param contributions by row and output
 * @param warnings such as categories that the model has never seen
 */
public record PredictResponse(
    String model,
    @Nullable String modelName,
    @Nullable Integer modelVersion,
    List<Outputs> predictions,
    @Nullable List<Object> predictedLabels,
    @Nullable List<Outputs> margins,
    @Nullable List<List<Integer>> leafIndices,
    @Nullable List<List<Contributions>> contributions,
    List<String> warnings) {}
