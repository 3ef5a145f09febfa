package dev.boostyard.tabular.internal.layout;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Input;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.Notation;
import org.jspecify.annotations.Nullable;

/**
 * How a column is read.
 *
 * @param type what it is unless it is wanted otherwise
 * @param input what a signature says of it, if it is read as numbers
 * @param problem why it cannot be read as numbers, if so
 * @param leansOnOtherRows whether some cell would be read differently, or not at all, alone
 */
public record ColumnReading(
    ColumnType type,
    Notation notation,
    Input input,
    @Nullable Note problem,
    boolean leansOnOtherRows) {}
