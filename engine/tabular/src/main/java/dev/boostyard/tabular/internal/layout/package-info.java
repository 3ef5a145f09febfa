/** What is known before any row is parsed: the parts and their columns. */
@NullMarked
package dev.boostyard.tabular.internal.layout;

import org.jspecify.annotations.NullMarked;
