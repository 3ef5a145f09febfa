package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The test at a node of a tree.
 *
 * @param threshold smaller values go left; null at a categorical split
 * @param rightCategories the categories that go right; null at a numeric split
 * @param left the id of the left child
 * @param right the id of the right child
 */
public record TreeSplit(
    String feature,
    @Nullable Float threshold,
    @Nullable List<String> rightCategories,
    boolean missingGoesLeft,
    int left,
    int right,
    float gain) {}
