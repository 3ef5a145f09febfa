package dev.boostyard.store;

import dev.boostyard.api.Capacity;

/**
 * What an agent offers, and to whom.
 *
 * @param teams those that its token lets it serve
 */
public record AgentOffer(
    String name, Capacity capacity, boolean overcommitsCpu, Words labels, Words teams) {}
