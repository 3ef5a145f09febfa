package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a column holds.
 *
 * @param type numeric or categorical
 * @param min the lowest finite value of a numeric column whose cells can all be read
 * @param max the highest such value
 * @param distinctCount how many categories there are, unless they are too many to count
 * @param topCategories up to ten, the most frequent first
 */
public record ColumnDescription(
    String name,
    String type,
    long missingCount,
    @Nullable Double min,
    @Nullable Double max,
    @Nullable Long distinctCount,
    List<CategoryCount> topCategories) {}
