package dev.boostyard.api;

/**
 * The best value so far of the last metric on the last set, which is what early stopping watches.
 * For a metric that is not one of XGBoost's, it is the latest value.
 *
 * @param round from 1, among the rounds of this job
 */
public record BestMetric(String set, String metric, double value, int round) {}
