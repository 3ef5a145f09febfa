package dev.boostyard.engine.internal.device;

/**
 * A split that a search has found.
 *
 * @param left the sum of the rows that go left, on all nodes
 */
public record Split(SplitCondition condition, float gain, GradientSum left) {}
