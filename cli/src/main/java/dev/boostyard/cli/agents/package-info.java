/** Running and listing agents. */
@NullMarked
package dev.boostyard.cli.agents;

import org.jspecify.annotations.NullMarked;
