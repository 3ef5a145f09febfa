/** Decides each column's type and notation, from the statistics of all its rows. */
@NullMarked
package dev.boostyard.tabular.internal.inference;

import org.jspecify.annotations.NullMarked;
