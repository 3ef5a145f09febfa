package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * Lets a team register data.
 *
 * @param prefix a folder, as an absolute path or an s3:// URI
 * @param team the caller's by default
 * @param writable whether the team's jobs may also write scores below it
 */
public record SourceGrant(String prefix, @Nullable String team, @Nullable Boolean writable) {}
