package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a column holds.
 *
 * @param type numeric or categorical
 * @param kind number, boolean, date, timestamp, time, duration or category; unknown if it is empty
 * @param index whether its writer declared it an index, which is a feature only if a job lists it
 * @param min the lowest finite value of a numeric column whose cells can all be read
 * @param max the highest such value
 * @param distinctCount how many categories there are, unless they are too many to count
 * @param topCategories up to ten, the most frequent first
 */
public record ColumnDescription(
    String name,
    String type,
    String kind,
    boolean index,
    long missingCount,
    @Nullable Double min,
    @Nullable Double max,
    @Nullable Long distinctCount,
    List<CategoryCount> topCategories) {}
