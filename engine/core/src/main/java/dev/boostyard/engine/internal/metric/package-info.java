/** Evaluation metrics, exact over all rows of all nodes. */
@NullMarked
package dev.boostyard.engine.internal.metric;

import org.jspecify.annotations.NullMarked;
