/** Streams, limits and the binary form of what is stored or sent. */
@NullMarked
package dev.boostyard.tabular.internal.io;

import org.jspecify.annotations.NullMarked;
