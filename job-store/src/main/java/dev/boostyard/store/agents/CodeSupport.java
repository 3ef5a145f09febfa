package dev.boostyard.store.agents;

/** How an agent runs users' code. */
public enum CodeSupport {
  NONE,
  UNISOLATED,
  ISOLATED
}
