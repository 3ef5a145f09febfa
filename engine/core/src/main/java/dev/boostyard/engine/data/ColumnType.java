package dev.boostyard.engine.data;

/** How a column's cells are read. */
public enum ColumnType {
  NUMERIC,
  CATEGORICAL
}
