/** Stored models. */
@NullMarked
package dev.boostyard.store.models;

import org.jspecify.annotations.NullMarked;
