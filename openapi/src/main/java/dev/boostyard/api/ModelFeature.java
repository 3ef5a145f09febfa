package dev.boostyard.api;

import java.util.List;

/**
 * A feature of a model.
 *
 * @param type numeric or categorical
 * @param categories those that the model knows
 */
public record ModelFeature(String name, String type, List<String> categories) {}
