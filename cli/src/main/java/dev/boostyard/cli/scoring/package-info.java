/** The command that scores a dataset as a job. */
@NullMarked
package dev.boostyard.cli.scoring;

import org.jspecify.annotations.NullMarked;
