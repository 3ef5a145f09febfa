package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * A site to add.
 *
 * @param name up to 63 letters, digits, '.', '_' and '-'
 * @param publicKey an EC key, as PEM. The service never has the private one.
 * @param expiresInSeconds a year by default
 */
public record SiteRequest(String name, String publicKey, @Nullable Integer expiresInSeconds) {}
