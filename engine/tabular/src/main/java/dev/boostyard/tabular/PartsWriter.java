package dev.boostyard.tabular;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts another part whenever one is full. */
final class PartsWriter implements RowWriter, Closeable {
  private record Open(OutputStream file, RowWriter rows) {}

  private final List<OutputColumn> columns;
  private final OutputParts parts;
  private int number;
  private long rows;
  private @Nullable Open part;

  PartsWriter(List<OutputColumn> columns, OutputParts parts, int firstNumber) {
    this.columns = columns;
    this.parts = parts;
    this.number = firstNumber;
  }

  @Override
  public void write(Consumer<RowWriter.Cells> row) throws IOException {
    if (part == null) {
      OutputStream file = parts.open(number);
      part = new Open(file, parts.format().open(columns, file));
    }
    part.rows().write(row);
    if (++rows == parts.rowsPerPart()) {
      finish();
    }
  }

  @Override
  public void finish() throws IOException {
    if (part != null) {
      part.rows().finish();
      close();
      rows = 0;
      parts.finished(number++);
    }
  }

  /** Gives up any part that is not finished. */
  @Override
  public void close() throws IOException {
    Open open = part;
    part = null;
    if (open != null) {
      open.file().close();
    }
  }
}
