package dev.boostyard.node;

import dev.boostyard.engine.Collective;
import dev.boostyard.tabular.ColumnProfile;
import dev.boostyard.tabular.DataIndex;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that the gang learns of a {@link Piece} before it is read. It holds no cell. */
record Holding(
    int rank,
    int number,
    int count,
    long rows,
    int sparseWidth,
    Map<String, Content> columns,
    Set<String> indexColumns) {
  /** What a column's cells are. Of those that pieces have, the first here is the table's. */
  enum Content {
    NUMBERS,
    /** Numbers too, which as a label are the names of two classes. */
    BOOLEANS,
    TEXT,
    /** A column of missing cells goes with either type, though it may be stored as text. */
    NO_TEXT,
    NOTHING
  }

  /** Every rank's, in rank order, and each rank's in the order of its pieces. */
  static List<Holding> exchange(List<Piece> mine, Collective gang) {
    try {
      var bytes = new ByteArrayOutputStream();
      for (Piece piece : mine) {
        write(piece, new DataOutputStream(bytes));
      }
      List<byte[]> messages = gang.allgatherVariable(bytes.toByteArray());
      List<Holding> all = new ArrayList<>();
      for (int rank = 0; rank < messages.size(); rank++) {
        var in = new DataInputStream(new ByteArrayInputStream(messages.get(rank)));
        while (in.available() > 0) {
          all.add(read(rank, in));
        }
      }
      return all;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Piece piece, DataOutputStream out) throws IOException {
    DataIndex index = piece.index();
    List<ColumnProfile> columns = index == null ? List.of() : index.columns();
    out.writeInt(piece.number());
    out.writeInt(piece.count());
    out.writeLong(piece.rows());
    out.writeInt(index == null ? 0 : index.schema().sparseWidth());
    out.writeInt(columns.size());
    for (ColumnProfile column : columns) {
      Content content =
          switch (column.kind()) {
            case UNKNOWN -> Content.NOTHING;
            case BOOLEAN -> Content.BOOLEANS;
            case CATEGORY -> column.missingCount() == piece.rows() ? Content.NO_TEXT : Content.TEXT;
            default -> Content.NUMBERS;
          };
      out.writeUTF(column.name());
      out.writeUTF(content.name());
      out.writeBoolean(column.isIndex());
    }
  }

  private static Holding read(int rank, DataInputStream in) throws IOException {
    int number = in.readInt();
    int count = in.readInt();
    long rows = in.readLong();
    int sparseWidth = in.readInt();
    Map<String, Content> columns = new LinkedHashMap<>();
    Set<String> indexColumns = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      String name = in.readUTF();
      columns.put(name, Content.valueOf(in.readUTF()));
      if (in.readBoolean()) {
        indexColumns.add(name);
      }
    }
    return new Holding(rank, number, count, rows, sparseWidth, columns, indexColumns);
  }
}
