package dev.boostyard.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parameters to check.
 *
 * @param params as in a job
 */
public record ParameterCheckRequest(Map<String, @Nullable Object> params) {}
