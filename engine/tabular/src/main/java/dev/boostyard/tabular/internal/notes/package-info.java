/** What users are told of how their data was read. */
@NullMarked
package dev.boostyard.tabular.internal.notes;

import org.jspecify.annotations.NullMarked;
