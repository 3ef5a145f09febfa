/** What a trained model consists of. */
@NullMarked
package dev.boostyard.engine.internal.model;

import org.jspecify.annotations.NullMarked;
