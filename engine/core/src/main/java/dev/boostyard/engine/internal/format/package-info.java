/** XGBoost's model files, in JSON and UBJSON. */
@NullMarked
package dev.boostyard.engine.internal.format;

import org.jspecify.annotations.NullMarked;
