package dev.boostyard.api;

import java.util.Map;

/**
 * SHAP values for one row and output. With the bias they add up to the margin.
 *
 * @param features by feature name
 */
public record Contributions(float bias, Map<String, Float> features) {}
