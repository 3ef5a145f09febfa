/** The table of parameters, and their checked values. */
@NullMarked
package dev.boostyard.engine.internal.params;

import org.jspecify.annotations.NullMarked;
