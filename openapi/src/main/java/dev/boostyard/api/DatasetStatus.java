package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a dataset can be trained on. */
public enum DatasetStatus {
  @JsonProperty("Scanning")
  SCANNING,
  @JsonProperty("Ready")
  READY,
  @JsonProperty("Failed")
  FAILED
}
