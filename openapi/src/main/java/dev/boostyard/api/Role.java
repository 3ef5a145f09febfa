package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a token may do. Each role includes those before it, but only admins can run agents. */
public enum Role {
  /** Runs nodes for the teams that it serves, and reaches only what those nodes need. */
  @JsonProperty("agent")
  AGENT,
  /** Reads its team's jobs, datasets and models, and predicts. */
  @JsonProperty("viewer")
  VIEWER,
  /** Also creates, stops and deletes them. */
  @JsonProperty("member")
  MEMBER,
  /** Also manages its team's tokens. An admin of the team "default" manages every team's. */
  @JsonProperty("admin")
  ADMIN
}
