/** Arithmetic whose results depend on neither the processor nor the order of rows. */
@NullMarked
package dev.boostyard.engine.internal.math;

import org.jspecify.annotations.NullMarked;
