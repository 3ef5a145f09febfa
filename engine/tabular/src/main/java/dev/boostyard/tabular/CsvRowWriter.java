package dev.boostyard.tabular;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes CSV with a header, in which no text is a formula. */
final class CsvRowWriter implements RowWriter, RowWriter.Cells {
  private final CsvWriter csv;
  private final List<String> line = new ArrayList<>();

  CsvRowWriter(List<OutputColumn> columns, Writer out) {
    csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(1 << 16).build(out);
    write(header -> columns.forEach(column -> header.add(column.name())));
  }

  @Override
  public void write(Consumer<RowWriter.Cells> row) {
    line.clear();
    row.accept(this);
    csv.writeRecord(line);
  }

  @Override
  public void add(String text) {
    line.add(SpreadsheetText.of(text));
  }

  @Override
  public void add(float number) {
    line.add(Float.toString(number));
  }

  @Override
  public void add(int integer) {
    line.add(Integer.toString(integer));
  }

  @Override
  public void finish() throws IOException {
    csv.flush();
  }
}
