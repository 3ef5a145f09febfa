package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * A trial's score after a round; null where the metric is undefined.
 *
 * @param round from 1
 * @param mean of the folds
 * @param spread their standard deviation
 */
public record TrialPoint(int round, @Nullable Double mean, @Nullable Double spread) {}
