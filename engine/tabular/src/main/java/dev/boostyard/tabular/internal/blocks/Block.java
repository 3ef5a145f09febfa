package dev.boostyard.tabular.internal.blocks;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * Consecutive rows of a part.
 *
 * @param from where they start: an offset in text, or a row of Parquet
 * @param lines how many lines of text they take, once they have been parsed
 */
public record Block(int part, long from, long to, long rows, long lines) {
  public Block(int part, long from, long to, long rows) {
    this(part, from, to, rows, 0);
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeInt(part);
    out.writeLong(from);
    out.writeLong(to);
    out.writeLong(rows);
    out.writeLong(lines);
  }

  public static Block read(DataInputStream in) throws IOException {
    return new Block(in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
  }

  /** This block and the next. */
  public Block and(Block next) {
    return new Block(part, from, next.to, rows + next.rows, lines + next.lines);
  }
}
