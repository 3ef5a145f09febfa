package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * A file of a dataset.
 *
 * @param name for a part, its path below the folder
 * @param version of a registered file, the time or ETag that is pinned
 */
public record DatasetFile(String name, long sizeBytes, @Nullable String version) {}
