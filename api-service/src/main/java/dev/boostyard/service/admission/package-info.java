/** Decides when a request may run, so that no team's requests take the service from another. */
@NullMarked
package dev.boostyard.service.admission;

import org.jspecify.annotations.NullMarked;
