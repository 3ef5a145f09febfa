/** Places gangs, and ends jobs that would otherwise wait for ever. */
@NullMarked
package dev.boostyard.service.scheduler;

import org.jspecify.annotations.NullMarked;
