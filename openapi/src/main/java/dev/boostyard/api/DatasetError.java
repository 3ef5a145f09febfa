package dev.boostyard.api;

/**
 * Why registered data could not be read.
 *
 * @param code stable, such as invalid_data
 */
public record DatasetError(String code, String message) {}
