/** The agents' side: their streams, leases, assignments and files. */
@NullMarked
package dev.boostyard.service.agents;

import org.jspecify.annotations.NullMarked;
