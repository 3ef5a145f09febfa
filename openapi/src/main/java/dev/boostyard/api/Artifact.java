package dev.boostyard.api;

import java.time.Instant;

/**
 * A file that a node left in its working folder.
 *
 * @param path below that folder, with '/' between its steps
 * @param contentHash "sha256:" and the hash of the file
 */
public record Artifact(
    String step, String path, long sizeBytes, String contentHash, Instant createdAt) {}
