/** Datasets, and where a team may register them. */
@NullMarked
package dev.boostyard.store.datasets;

import org.jspecify.annotations.NullMarked;
