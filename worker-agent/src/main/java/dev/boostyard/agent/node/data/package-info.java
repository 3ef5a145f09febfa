/** How a node under an agent gets its rows: from the service, the cache or its own machine. */
@NullMarked
package dev.boostyard.agent.node.data;

import org.jspecify.annotations.NullMarked;
