package dev.boostyard.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored model that is to be the next version of a name.
 *
 * @param model its id, or a reference such as churn-staging@3
 * @param description of the version
 * @param tags of the version
 */
public record VersionRequest(
    String model, @Nullable String description, @Nullable Map<String, String> tags) {
  public static VersionRequest of(String model) {
    return new VersionRequest(model, null, null);
  }
}
