/** Explaining finished trees: SHAP values, their interactions, and partial dependence. */
@NullMarked
package dev.boostyard.engine.internal.explain;

import org.jspecify.annotations.NullMarked;
