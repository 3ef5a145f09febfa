/** Tokens and browsers' sessions. */
@NullMarked
package dev.boostyard.store.access;

import org.jspecify.annotations.NullMarked;
