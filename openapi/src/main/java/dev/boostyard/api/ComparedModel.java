package dev.boostyard.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One model's scores in a comparison.
 *
 * @param model its id
 * @param modelName null if it was given by its id
 * @param modelVersion null if it was given by its id
 * @param scores by metric; null where the metric is undefined
 * @param warnings such as categories that the model has never seen
 */
public record ComparedModel(
    String model,
    @Nullable String modelName,
    @Nullable Integer modelVersion,
    Map<String, @Nullable Double> scores,
    List<String> warnings) {}
