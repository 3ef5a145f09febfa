package dev.boostyard.api;

import java.util.List;

/**
 * A version that a stored model is registered as.
 *
 * @param aliases those that point to it
 */
public record RegisteredVersion(String name, int version, List<String> aliases) {
  /** Such as {@code churn@3}. */
  public String reference() {
    return new ModelReference.Version(name, version).toString();
  }
}
