/** The losses: their gradients, and the intercepts they start from. */
@NullMarked
package dev.boostyard.engine.internal.objective;

import org.jspecify.annotations.NullMarked;
