/** Finds a dataset's layout, and runs over its parts with the parser of their format. */
@NullMarked
package dev.boostyard.tabular.internal.scan;

import org.jspecify.annotations.NullMarked;
