/** What a node's process and its agent say to each other. */
@NullMarked
package dev.boostyard.agent.pipe;

import org.jspecify.annotations.NullMarked;
