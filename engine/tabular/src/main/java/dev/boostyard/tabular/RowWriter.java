package dev.boostyard.tabular;

import java.io.IOException;
import java.util.function.Consumer;

/** Writes a table row by row. Its stream stays open. */
interface RowWriter {
  /** Takes a row's cells, in the order of the columns. */
  interface Cells {
    /** Empty text is a missing value. */
    void add(String text);

    void add(float number);

    void add(int integer);
  }

  void write(Consumer<Cells> row) throws IOException;

  /** Writes all that is held back. */
  void finish() throws IOException;
}
