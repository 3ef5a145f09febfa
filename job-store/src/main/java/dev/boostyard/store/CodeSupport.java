package dev.boostyard.store;

/** How an agent runs users' code. */
public enum CodeSupport {
  NONE,
  UNISOLATED,
  ISOLATED
}
