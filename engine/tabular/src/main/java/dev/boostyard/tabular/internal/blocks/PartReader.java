package dev.boostyard.tabular.internal.blocks;

import dev.boostyard.tabular.internal.io.RowRange;
import java.io.IOException;
import java.util.List;

/** Turns rows of one file into batches, in order. */
public interface PartReader {
  /** A batch has about this many rows at most, and fewer if they are wide. */
  int BATCH_ROWS = 1 << 16;

  /** The first rows. */
  void readSample() throws IOException;

  /** Every row, in blocks small enough for nodes to share evenly. */
  void readAll() throws IOException;

  /**
   * The rows in a range of the part's extent. Adjacent ranges get adjacent rows.
   *
   * @param guess whether any line break may be taken for the end of a row. That saves a pass; the
   *     chunk before a wrong guess is found to end within quotes.
   */
  void readShare(RowRange range, boolean guess) throws IOException;

  /**
   * Rows of adjacent blocks that an earlier pass found.
   *
   * @param window counted from the first block's first row
   */
  void readBlocks(List<Block> blocks, RowRange window) throws IOException;
}
