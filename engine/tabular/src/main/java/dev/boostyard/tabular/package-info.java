/**
 * Files to columns. Start at {@link dev.boostyard.tabular.DataReader}.
 *
 * <p>A dataset's {@code Layout} comes from the head of each of its files. A {@code ScanPass} parses
 * chunks of them in parallel, and adds up {@code ColumnStats} of what each column's cells look
 * like. {@code TypeInference} then turns the statistics of the whole dataset into one {@code
 * ColumnReading} per column, so that no type or value depends on where the rows were split.
 */
@NullMarked
package dev.boostyard.tabular;

import org.jspecify.annotations.NullMarked;
