/** A job's state machine, and what follows from each change of state. */
@NullMarked
package dev.boostyard.service.jobs.lifecycle;

import org.jspecify.annotations.NullMarked;
