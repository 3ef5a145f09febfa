package dev.boostyard.api;

import java.util.List;

/**
 * SHAP interaction values for one row and output. With the bias they add up to the margin.
 *
 * @param values a symmetric matrix, with a line and a column for each feature. A line adds up to
 *     its feature's SHAP value.
 */
public record Interactions(float bias, List<List<Float>> values) {}
