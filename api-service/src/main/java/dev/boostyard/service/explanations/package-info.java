/** SHAP interaction values and partial dependence of stored models. */
@NullMarked
package dev.boostyard.service.explanations;

import org.jspecify.annotations.NullMarked;
