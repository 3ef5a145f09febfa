package dev.boostyard.api;

import java.util.List;

/**
 * A job's metrics so far, with their rounds.
 *
 * @param curves set by set; the last is the one that early stopping watches
 */
public record JobCurves(List<Curve> curves) {}
