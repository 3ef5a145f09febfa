/** Exact quantile cuts, and feature values as bin numbers. */
@NullMarked
package dev.boostyard.engine.internal.binning;

import org.jspecify.annotations.NullMarked;
