package dev.boostyard.tabular;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * One file of a dataset.
 *
 * @param source its position among the dataset's sources, which may include empty files
 * @param columnOfField where each field of a row belongs in the layout, or {@link #LEFT_OUT}
 * @param folderCells the cells that folders such as {@code year=2024} give to all its rows
 */
record Part(
    int source,
    String name,
    long size,
    Head.Body body,
    List<Integer> columnOfField,
    Map<String, String> folderCells) {
  static final int LEFT_OUT = -1;

  void write(DataOutputStream out) throws IOException {
    out.writeInt(source);
    Wire.writeText(name, out);
    out.writeLong(size);
    body.write(out);
    Wire.writeList(columnOfField, (column, to) -> to.writeInt(column), out);
    Wire.writeMap(folderCells, Wire::writeText, out);
  }

  static Part read(DataInputStream in) throws IOException {
    return new Part(
        in.readInt(),
        Wire.readText(in),
        in.readLong(),
        Head.Body.read(in),
        Wire.readList(in, DataInputStream::readInt),
        Wire.readMap(in, Wire::readText));
  }
}
