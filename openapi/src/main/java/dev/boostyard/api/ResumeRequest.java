package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * The size at which a suspended job goes on.
 *
 * @param numNodes as before by default
 * @param minNodes by default as before if that was below num_nodes and still is, and otherwise
 *     num_nodes
 */
public record ResumeRequest(@Nullable Integer numNodes, @Nullable Integer minNodes) {
  public static ResumeRequest of(@Nullable Integer numNodes, @Nullable Integer minNodes) {
    return new ResumeRequest(numNodes, minNodes);
  }
}
