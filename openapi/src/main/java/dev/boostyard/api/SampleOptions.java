package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of a dataset to score, and what to tell of them.
 *
 * @param dataset a dataset's id; required
 * @param rows how many, up to 20000; 1000 by default. Fewer are given of a very wide model.
 * @param first take the first rows, and not rows from all through the dataset
 * @param label a column to give beside the predictions
 * @param output the class, label column or alpha that predictions and contributions are for; 0 by
 *     default
 * @param explain also give each feature's values and contributions
 */
public record SampleOptions(
    @Nullable String dataset,
    @Nullable Integer rows,
    @Nullable Boolean first,
    @Nullable String label,
    @Nullable Integer output,
    @Nullable Boolean explain) {}
