package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where one node stands. */
public enum StepStatus {
  @JsonProperty("Pending")
  PENDING,
  @JsonProperty("Running")
  RUNNING,
  @JsonProperty("Succeeded")
  SUCCEEDED,
  /** Also a node that was stopped because its job failed or was cancelled. */
  @JsonProperty("Failed")
  FAILED;

  public boolean isFinal() {
    return this == SUCCEEDED || this == FAILED;
  }
}
