/** Running the service and its local agent. */
@NullMarked
package dev.boostyard.cli.serve;

import org.jspecify.annotations.NullMarked;
