/** Feature values as a model sees them: floats, with categories as codes. */
@NullMarked
package dev.boostyard.engine.internal.matrix;

import org.jspecify.annotations.NullMarked;
