package dev.boostyard.service.models;

import dev.boostyard.api.ModelReference;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The model that a reference stood for when it was looked up.
 *
 * @param name null if the reference was an id, as is {@code version}
 */
public record ResolvedModel(
    String team, UUID id, @Nullable String name, @Nullable Integer version) {
  /** Stands for this model from now on: churn@3, or else the id. */
  public String reference() {
    return name == null || version == null
        ? id.toString()
        : new ModelReference.Version(name, version).toString();
  }
}
