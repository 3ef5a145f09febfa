package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * The first real cause of a failure.
 *
 * @param code stable, such as invalid_data, node_died or agent_lost
 * @param step the step where it happened
 */
public record JobError(String code, String message, @Nullable String step) {
  public static JobError of(ErrorCode code, String message) {
    return new JobError(code.id(), message, null);
  }
}
