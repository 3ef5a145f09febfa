package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The mean prediction at each point of a grid.
 *
 * @param model the model's id
 * @param modelName its registered name, if the request gave one
 * @param modelVersion its version under that name
 * @param grid the features, each with its values
 * @param rows how many rows were averaged
 * @param averages by output and point. With two features, the second's values change fastest.
 * @param warnings such as categories that the model has never seen
 */
public record PartialDependenceResponse(
    String model,
    @Nullable String modelName,
    @Nullable Integer modelVersion,
    List<GridAxis> grid,
    int rows,
    List<List<Double>> averages,
    List<String> warnings) {}
