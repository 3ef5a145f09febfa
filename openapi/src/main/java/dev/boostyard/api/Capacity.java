package dev.boostyard.api;


/**
 * An amount of an agent's resources.
 *
 * @param slots nodes at once
 * @param cpu cores
 */
public record Capacity(int slots, int cpu, long memoryBytes) {}
