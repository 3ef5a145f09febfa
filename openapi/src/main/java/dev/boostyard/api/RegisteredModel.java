package dev.boostyard.api;

import java.time.Instant;
import java.util.Map;

/**
 * A name in the team's registry. It exists from its first version until its last is deleted.
 *
 * @param description empty if it has none
 * @param latestVersion the highest version
 * @param aliases the version that each alias points to
 * @param updatedAt when it, a version or an alias last changed
 */
public record RegisteredModel(
    String name,
    String description,
    Map<String, String> tags,
    int latestVersion,
    int versionCount,
    Map<String, Integer> aliases,
    Instant createdAt,
    Instant updatedAt) {}
