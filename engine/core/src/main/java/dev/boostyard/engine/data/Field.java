package dev.boostyard.engine.data;

/** A column's name and type. */
public record Field(String name, ColumnType type) {
  public static Field numeric(String name) {
    return new Field(name, ColumnType.NUMERIC);
  }

  public static Field categorical(String name) {
    return new Field(name, ColumnType.CATEGORICAL);
  }
}
