/** Large, immutable files: datasets and models. */
@NullMarked
package dev.boostyard.blobs;

import org.jspecify.annotations.NullMarked;
