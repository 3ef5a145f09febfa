package dev.boostyard.api;

/**
 * One file of a job that scores.
 *
 * @param number from 0, in the order of the rows
 * @param name such as part-00000.parquet
 * @param contentHash "sha256:" and the hash of the file
 */
public record OutputPart(int number, String name, long rows, long sizeBytes, String contentHash) {}
