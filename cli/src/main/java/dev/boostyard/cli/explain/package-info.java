/** The commands that explain a model file: interaction values and partial dependence. */
@NullMarked
package dev.boostyard.cli.explain;

import org.jspecify.annotations.NullMarked;
