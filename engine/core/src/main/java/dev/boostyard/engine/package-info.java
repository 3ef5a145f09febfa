/**
 * Trains gradient-boosted trees and predicts from them. Start at {@code Trainer} and {@code Model}.
 * Packages named {@code internal} may change in any release.
 */
@NullMarked
package dev.boostyard.engine;

import org.jspecify.annotations.NullMarked;
