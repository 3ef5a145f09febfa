/** From a node's table to the rows, labels and weights that boosting works on. */
@NullMarked
package dev.boostyard.engine.internal.dataset;

import org.jspecify.annotations.NullMarked;
