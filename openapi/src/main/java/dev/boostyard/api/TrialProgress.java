package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * How far a search has come. It outlives a cancel or a failure.
 *
 * @param ended how many trials have
 * @param total how many there will be unless the time runs out; 0 until that is known
 * @param best so far. Its score is the best of many, and so optimistic.
 */
public record TrialProgress(int ended, int total, @Nullable Trial best) {}
