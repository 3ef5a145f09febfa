package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * The last metric on the last set, at the round where the job's model ends: the best round if early
 * stopping cuts the model there, and otherwise the latest.
 *
 * @param round among the rounds of this job
 * @param higherIsBetter null for a metric that is not one of XGBoost's
 */
public record Score(
    String set, String metric, double value, int round, @Nullable Boolean higherIsBetter) {}
