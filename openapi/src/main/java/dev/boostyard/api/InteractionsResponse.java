package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SHAP interaction values, in the order of the rows.
 *
 * @param model the model's id
 * @param modelName its registered name, if the request gave one
 * @param modelVersion its version under that name
 * @param features the names of each matrix's lines and columns
 * @param interactions by row and output
 * @param warnings such as categories that the model has never seen
 */
public record InteractionsResponse(
    String model,
    @Nullable String modelName,
    @Nullable Integer modelVersion,
    List<String> features,
    List<List<Interactions>> interactions,
    List<String> warnings) {}
