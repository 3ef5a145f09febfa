package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How a trial ended. A pruned one was given up, as it was not going to beat an earlier one. */
public enum TrialStatus {
  @JsonProperty("complete")
  COMPLETE,
  @JsonProperty("pruned")
  PRUNED,
  @JsonProperty("failed")
  FAILED
}
