/** The process that an agent starts for a node, a site or a relay. */
@NullMarked
package dev.boostyard.agent.node;

import org.jspecify.annotations.NullMarked;
