/** The files that users' code leaves in its working folders. */
@NullMarked
package dev.boostyard.service.artifacts;

import org.jspecify.annotations.NullMarked;
