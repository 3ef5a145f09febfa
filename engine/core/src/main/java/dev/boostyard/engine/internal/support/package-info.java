/** Threads and wording that every part of the engine uses. */
@NullMarked
package dev.boostyard.engine.internal.support;

import org.jspecify.annotations.NullMarked;
