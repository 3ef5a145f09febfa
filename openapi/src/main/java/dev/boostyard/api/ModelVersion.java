package dev.boostyard.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A numbered version of a name. Its model never changes, and its number is never used again.
 *
 * @param aliases those that point to it
 * @param description empty if it has none
 * @param createdBy the name of a token, or "job" and the name of the job that registered it
 * @param model with its lineage, but without importances
 */
public record ModelVersion(
    String name,
    int version,
    List<String> aliases,
    String description,
    Map<String, String> tags,
    String createdBy,
    Instant createdAt,
    StoredModel model) {
  /** Such as {@code churn@3}. */
  public String reference() {
    return new ModelReference.Version(name, version).toString();
  }
}
