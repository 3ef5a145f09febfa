package dev.boostyard.tabular.internal.layout;

import dev.boostyard.tabular.internal.io.Codec;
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
public record Part(
    int source,
    String name,
    long size,
    FileHeader.Body body,
    List<Integer> columnOfField,
    Map<String, String> folderCells) {
  public static final int LEFT_OUT = -1;

  void write(DataOutputStream out) throws IOException {
    out.writeInt(source);
    Codec.writeText(name, out);
    out.writeLong(size);
    body.write(out);
    Codec.writeList(columnOfField, (column, to) -> to.writeInt(column), out);
    Codec.writeMap(folderCells, Codec::writeText, out);
  }

  static Part read(DataInputStream in) throws IOException {
    return new Part(
        in.readInt(),
        Codec.readText(in),
        in.readLong(),
        FileHeader.Body.read(in),
        Codec.readList(in, DataInputStream::readInt),
        Codec.readMap(in, Codec::readText));
  }
}
