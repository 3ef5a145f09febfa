/** What clients ask of the service itself: its version, its ports and its release archive. */
@NullMarked
package dev.boostyard.service.info;

import org.jspecify.annotations.NullMarked;
