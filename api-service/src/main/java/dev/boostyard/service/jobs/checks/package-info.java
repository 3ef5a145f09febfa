/** Checks and completes a submitted spec. */
@NullMarked
package dev.boostyard.service.jobs.checks;

import org.jspecify.annotations.NullMarked;
