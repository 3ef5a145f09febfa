/** Jobs, with their state and their needs. */
@NullMarked
package dev.boostyard.store.jobs;

import org.jspecify.annotations.NullMarked;
