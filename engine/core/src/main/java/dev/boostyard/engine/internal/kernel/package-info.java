/** The innermost loops, each written twice: plainly, and with the Vector API. */
@NullMarked
package dev.boostyard.engine.internal.kernel;

import org.jspecify.annotations.NullMarked;
