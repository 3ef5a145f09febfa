/** Taking rows through finished trees, to their leaves and margins. */
@NullMarked
package dev.boostyard.engine.internal.predict;

import org.jspecify.annotations.NullMarked;
