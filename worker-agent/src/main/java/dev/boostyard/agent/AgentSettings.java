package dev.boostyard.agent;

import dev.boostyard.api.Capacity;
import org.jspecify.annotations.Nullable;

/**
 * What an agent offers.
 *
 * @param overcommitCpu whether its nodes may reserve more cores than it has
 * @param address how other agents' nodes reach this machine; by default, as the service does
 */
public record AgentSettings(
    String name,
    Capacity capacity,
    boolean overcommitCpu,
    @Nullable String address,
    DataSettings data) {}
