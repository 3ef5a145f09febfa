/** Stored models, and the registry of their names, versions and aliases. */
@NullMarked
package dev.boostyard.store.models;

import org.jspecify.annotations.NullMarked;
