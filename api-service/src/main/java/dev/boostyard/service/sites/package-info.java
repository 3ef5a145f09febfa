/** The sites of federated jobs, and their certificates. */
@NullMarked
package dev.boostyard.service.sites;

import org.jspecify.annotations.NullMarked;
