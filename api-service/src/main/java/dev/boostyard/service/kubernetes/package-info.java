/** Starts a job's agents as the pods of a Kubernetes Job. All else about the job stays the same. */
@NullMarked
package dev.boostyard.service.kubernetes;

import org.jspecify.annotations.NullMarked;
