/** Submitting, following and steering jobs. */
@NullMarked
package dev.boostyard.cli.jobs;

import org.jspecify.annotations.NullMarked;
