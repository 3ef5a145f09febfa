package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * Where an alias is to point.
 *
 * @param expectedVersion refuse unless it points to this version now; 0 if it must not exist yet
 * @param force move it even if the version's signature would break its callers
 */
public record AliasRequest(
    Integer version, @Nullable Integer expectedVersion, @Nullable Boolean force) {
  public static AliasRequest to(int version) {
    return new AliasRequest(version, null, null);
  }

  /** The same, but only if the alias points to this version now. */
  public AliasRequest expecting(int current) {
    return new AliasRequest(version, current, force);
  }

  /** The same, whatever the signatures. */
  public AliasRequest forced() {
    return new AliasRequest(version, expectedVersion, true);
  }
}
