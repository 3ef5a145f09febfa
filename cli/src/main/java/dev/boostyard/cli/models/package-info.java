/** Stored models, and prediction. */
@NullMarked
package dev.boostyard.cli.models;

import org.jspecify.annotations.NullMarked;
