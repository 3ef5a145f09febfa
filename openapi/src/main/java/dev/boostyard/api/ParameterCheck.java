package dev.boostyard.api;

import java.util.Map;

/**
 * What is wrong with parameters, each taken by itself.
 *
 * @param errors by the name as it was sent
 */
public record ParameterCheck(Map<String, String> errors) {}
