/** Stores what agents report about a job's nodes. */
@NullMarked
package dev.boostyard.service.jobs.reports;

import org.jspecify.annotations.NullMarked;
