/** Taking rows through finished trees: margins and SHAP contributions. */
@NullMarked
package dev.boostyard.engine.internal.predict;

import org.jspecify.annotations.NullMarked;
