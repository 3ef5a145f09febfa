package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of a model's inputs, in the rows of a sample.
 *
 * @param values as the model read them: a category, a number (of days, for dates and times), or
 *     null
 * @param contributions its SHAP values; empty for a base margin
 */
public record SampledFeature(
    String name, List<@Nullable Object> values, List<Float> contributions) {}
