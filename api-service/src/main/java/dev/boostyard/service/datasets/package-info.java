/** Uploaded data. */
@NullMarked
package dev.boostyard.service.datasets;

import org.jspecify.annotations.NullMarked;
