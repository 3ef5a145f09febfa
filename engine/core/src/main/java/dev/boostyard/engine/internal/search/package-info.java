/** Proposes the trials of a search, and decides when each has run long enough. */
@NullMarked
package dev.boostyard.engine.internal.search;

import org.jspecify.annotations.NullMarked;
