/** Writing and following a job's log and metrics. */
@NullMarked
package dev.boostyard.service.jobs.journal;

import org.jspecify.annotations.NullMarked;
