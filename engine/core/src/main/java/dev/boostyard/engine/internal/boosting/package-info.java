/** The rounds of a run: growing, evaluating and stopping. */
@NullMarked
package dev.boostyard.engine.internal.boosting;

import org.jspecify.annotations.NullMarked;
