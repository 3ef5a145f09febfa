package dev.boostyard.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change to what is noted of a name or a version. What it leaves out stays as it is.
 *
 * @param description replaces the description
 * @param tags are added, or replace those with the same keys
 * @param removeTags the keys of tags to remove
 */
public record RegistryUpdate(
    @Nullable String description,
    @Nullable Map<String, String> tags,
    @Nullable List<String> removeTags) {}
