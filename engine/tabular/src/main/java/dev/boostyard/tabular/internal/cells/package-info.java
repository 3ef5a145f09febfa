/** Tells what one cell is, by the read options: a number, a date, a missing value or text. */
@NullMarked
package dev.boostyard.tabular.internal.cells;

import org.jspecify.annotations.NullMarked;
