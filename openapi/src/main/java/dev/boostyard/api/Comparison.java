package dev.boostyard.api;

import java.util.List;

/**
 * The scores of some models on one dataset.
 *
 * @param dataset its id
 * @param results in the order in which the models were given
 */
public record Comparison(
    String dataset,
    String datasetName,
    long rows,
    List<ComparedMetric> metrics,
    List<ComparedModel> results) {}
