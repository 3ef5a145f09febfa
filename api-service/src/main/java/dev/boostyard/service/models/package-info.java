/** Stored models, and prediction from them. */
@NullMarked
package dev.boostyard.service.models;

import org.jspecify.annotations.NullMarked;
