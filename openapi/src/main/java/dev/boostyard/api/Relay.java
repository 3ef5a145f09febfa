package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the sites of a federated job meet, in its current attempt.
 *
 * @param address host:port, while it listens
 * @param joined the sites that have called it
 * @param awaited those that have not
 */
public record Relay(@Nullable String address, List<String> joined, List<String> awaited) {}
