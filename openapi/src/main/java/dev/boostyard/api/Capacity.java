package dev.boostyard.api;

/**
 * An amount of an agent's resources.
 *
 * @param slots nodes at once
 * @param cpu cores
 * @param gpu GPUs
 */
public record Capacity(int slots, int cpu, long memoryBytes, int gpu) {
  /** Without GPUs. */
  public Capacity(int slots, int cpu, long memoryBytes) {
    this(slots, cpu, memoryBytes, 0);
  }
}
