/** Parquet files, read as the cells of their CSV form. */
@NullMarked
package dev.boostyard.tabular.internal.parquet;

import org.jspecify.annotations.NullMarked;
