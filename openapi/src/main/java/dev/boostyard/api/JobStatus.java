package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where a job stands. */
public enum JobStatus {
  /** Queued, or placed with nodes that are still starting. */
  @JsonProperty("Created")
  CREATED,
  @JsonProperty("Running")
  RUNNING,
  @JsonProperty("Suspended")
  SUSPENDED,
  @JsonProperty("Complete")
  COMPLETE,
  @JsonProperty("Failed")
  FAILED,
  @JsonProperty("Cancelled")
  CANCELLED;

  /** Whether the job has ended. A final status never changes. */
  public boolean isFinal() {
    return this == COMPLETE || this == FAILED || this == CANCELLED;
  }
}
