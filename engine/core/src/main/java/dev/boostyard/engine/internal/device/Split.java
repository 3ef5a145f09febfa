package dev.boostyard.engine.internal.device;

import java.util.List;

/**
 * A split that a search has found.
 *
 * @param left the sum of the rows that go left, on all nodes; one for each value of a leaf
 */
public record Split(SplitCondition condition, float gain, List<GradientSum> left) {}
