package dev.boostyard.api;

/**
 * How far boosting has come.
 *
 * @param round rounds finished
 * @param total rounds planned
 */
public record Progress(int round, int total) {}
