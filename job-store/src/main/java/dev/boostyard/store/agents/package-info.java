/** Agents and federated sites. */
@NullMarked
package dev.boostyard.store.agents;

import org.jspecify.annotations.NullMarked;
