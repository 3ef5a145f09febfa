package dev.boostyard.tabular;

import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Consecutive rows of a part.
 *
 * @param from where they start: an offset in text, or a row of Parquet
 * @param lines how many lines of text they take, once they have been parsed
 */
record Block(int part, long from, long to, long rows, long lines) {
  Block(int part, long from, long to, long rows) {
    this(part, from, to, rows, 0);
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(part);
    out.writeLong(from);
    out.writeLong(to);
    out.writeLong(rows);
    out.writeLong(lines);
  }

  static Block read(DataInputStream in) throws IOException {
    return new Block(in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
  }

  /** The way to these rows of a dataset, given all its blocks. */
  static Pass.Route route(List<Block> blocks, Rows rows) {
    Map<Integer, List<Block>> blocksByPart = new HashMap<>();
    Map<Integer, Long> firstRowByPart = new HashMap<>();
    long firstRow = 0;
    for (Block block : blocks) {
      if (firstRow < rows.to() && firstRow + block.rows > rows.from()) {
        blocksByPart.computeIfAbsent(block.part, _ -> new ArrayList<>()).add(block);
        firstRowByPart.putIfAbsent(block.part, firstRow);
      }
      firstRow += block.rows;
    }
    return (part, reader) -> {
      List<Block> needed = blocksByPart.get(part);
      if (needed != null) {
        long count = needed.stream().mapToLong(Block::rows).sum();
        reader.readBlocks(needed, rows.within(requireNonNull(firstRowByPart.get(part)), count));
      }
    };
  }

  /** This block and the next. */
  Block and(Block next) {
    return new Block(part, from, next.to, rows + next.rows, lines + next.lines);
  }
}
