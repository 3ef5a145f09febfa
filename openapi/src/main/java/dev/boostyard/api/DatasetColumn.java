package dev.boostyard.api;

/**
 * A column of a dataset.
 *
 * @param type numeric or categorical
 */
public record DatasetColumn(String name, String type, long missingCount) {}
