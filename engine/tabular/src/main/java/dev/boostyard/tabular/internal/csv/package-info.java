/** CSV: finding the delimiter and the header, and parsing rows. */
@NullMarked
package dev.boostyard.tabular.internal.csv;

import org.jspecify.annotations.NullMarked;
