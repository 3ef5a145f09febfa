/** The line between the tree grower and the hardware that holds the rows. */
@NullMarked
package dev.boostyard.engine.internal.device;

import org.jspecify.annotations.NullMarked;
