/** Runs users' functions and commands: sandboxes, environments and working folders. */
@NullMarked
package dev.boostyard.agent.code;

import org.jspecify.annotations.NullMarked;
