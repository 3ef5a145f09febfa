package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a column holds.
 *
 * @param type numeric or categorical
 * @param kind number, boolean, date, timestamp, time, duration or category; unknown if it is empty
 * @param index whether its writer declared it an index, which is a feature only if a job lists it
 * @param looksLikeId whether its name or its values say that it names rows
 * @param zeroOrOne whether it is numeric, and all its values are 0, 1, true or false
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
    boolean looksLikeId,
    boolean zeroOrOne,
    long missingCount,
    @Nullable Double min,
    @Nullable Double max,
    @Nullable Long distinctCount,
    List<CategoryCount> topCategories) {}
