package dev.boostyard.api;

/**
 * How far boosting has come. A job that scores counts its parts instead.
 *
 * @param round rounds finished
 * @param total rounds planned; 0 while a job that runs code has not said
 */
public record Progress(int round, int total) {}
