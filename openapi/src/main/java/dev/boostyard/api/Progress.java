package dev.boostyard.api;

/**
 * How far boosting has come.
 *
 * @param round rounds finished
 * @param total rounds planned; 0 while a job that runs code has not said
 */
public record Progress(int round, int total) {}
