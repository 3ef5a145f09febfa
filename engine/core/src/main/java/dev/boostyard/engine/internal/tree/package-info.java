/** Grows one tree on a device, in step with the other nodes. */
@NullMarked
package dev.boostyard.engine.internal.tree;

import org.jspecify.annotations.NullMarked;
