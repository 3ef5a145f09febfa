/** The device made of this node's threads. */
@NullMarked
package dev.boostyard.engine.internal.cpu;

import org.jspecify.annotations.NullMarked;
