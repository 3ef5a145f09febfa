package dev.boostyard.tabular.internal.layout;

import dev.boostyard.tabular.internal.cells.Format;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * What the start of a file, or a Parquet file's footer, says about it.
 *
 * @param fields the fields of a row, in order; one that is left out has an empty name
 * @param hasNames false for text without a header
 * @param titles the filled cells of each row above the header
 */
public record FileHeader(
    Format format,
    Body body,
    List<SourceColumn> fields,
    List<String> notes,
    boolean hasNames,
    List<List<String>> titles) {
  public FileHeader(Format format, Body body, List<SourceColumn> fields, List<String> notes) {
    this(format, body, fields, notes, true, List.of());
  }

  /**
   * Where the rows are and how they are written.
   *
   * @param start the offset of the first row, after decompression
   * @param firstLine the number of the line on which it stands
   * @param extent what shares are measured in: the stored bytes of text, or Parquet's rows
   * @param rowBytes about how long a row is
   * @param indexFields how many leading fields are an index that is left out
   */
  public record Body(
      boolean gzip,
      char delimiter,
      long start,
      long firstLine,
      long extent,
      int rowBytes,
      int indexFields) {
    void write(DataOutputStream out) throws IOException {
      out.writeBoolean(gzip);
      out.writeChar(delimiter);
      out.writeLong(start);
      out.writeLong(firstLine);
      out.writeLong(extent);
      out.writeInt(rowBytes);
      out.writeInt(indexFields);
    }

    static Body read(DataInputStream in) throws IOException {
      return new Body(
          in.readBoolean(),
          in.readChar(),
          in.readLong(),
          in.readLong(),
          in.readLong(),
          in.readInt(),
          in.readInt());
    }
  }
}
