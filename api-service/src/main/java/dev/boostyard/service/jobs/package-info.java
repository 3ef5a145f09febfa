/** Submission, the state machine of a job, and everything users read about one. */
@NullMarked
package dev.boostyard.service.jobs;

import org.jspecify.annotations.NullMarked;
