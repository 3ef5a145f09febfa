/** Training in one command, through the service or without one. */
@NullMarked
package dev.boostyard.cli.training;

import org.jspecify.annotations.NullMarked;
