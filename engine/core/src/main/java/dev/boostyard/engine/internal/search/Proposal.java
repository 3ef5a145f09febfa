package dev.boostyard.engine.internal.search;

import java.util.Map;

/**
 * A trial that is due.
 *
 * @param lossToBeat the trial is pruned once it is unlikely to get below this; infinite for never
 */
public record Proposal(int number, Map<String, Object> parameters, double lossToBeat) {}
