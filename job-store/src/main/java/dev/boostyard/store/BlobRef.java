package dev.boostyard.store;

import jakarta.persistence.Embeddable;

/** A file in the blob store. */
@Embeddable
public record BlobRef(String key, Long size, String hash) {}
