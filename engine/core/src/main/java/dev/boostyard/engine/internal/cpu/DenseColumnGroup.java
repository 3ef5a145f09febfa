package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_PASS_COLUMNS;
import static dev.boostyard.engine.internal.kernel.Kernels.ROOT_PASS_COLUMNS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PASS_COLUMNS;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.RowRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The codes of some {@link Bundle}s, packed row by row so that a row is at most one cache line.
 * Wide bundles (over 256 codes) come first, with two bytes each; narrow ones follow, with one. Here
 * is a row of 4 wide and 30 narrow bundles:
 *
 * <pre>
 *   byte    0        8       15      22      29      36  38  40
 *           | 4 wide |   7   |   7   |   7   |   7   | 2 |pad|
 *   pass        0        1       2       3       4     5
 *   slices  |------- bytes 0 to 31 -------|                      for passes 0 to 3
 *                    |------------ bytes 8 to 39 ------------|   for passes 4 and 5
 * </pre>
 *
 * <p>A node's rows are scattered in memory, so they are summed a batch at a time:
 *
 * <ol>
 *   <li>Copy each row's gradient pair, and a <i>slice</i> of its bytes, into the {@link Scratch}.
 *   <li>For each {@link Pass} within the slice, add the pairs to that pass's small histogram.
 *   <li>If passes remain, copy the next slice and repeat.
 * </ol>
 *
 * <p>After the last batch, {@link #copyOut} moves the sums into the node's histogram. The root's
 * rows are not scattered, so unless a bundle is wide or rows are sampled, it skips the copying and
 * reads the bundles' own arrays.
 */
final class DenseColumnGroup implements ColumnGroup {
  private static final int MOST_BYTES = 64;

  /**
   * Long enough for the processor to prefetch a column, and short enough for the pairs to stay in
   * cache.
   */
  private static final int ROOT_BATCH = 8192;

  /** The part of a batch that lies in one block. */
  private record BlockRange(int block, RowRange range) {}

  private final List<Bundle> bundles;
  private final RowSlices packed;
  private final RowPartitioner partitioner;
  private final Kernels kernels;
  private final int width;
  private final int slots;
  private final List<Pass> passes;

  /** The root's passes, which read the bundles as they lie; none if any is wide or on disk. */
  private final List<Pass> columnPasses;

  DenseColumnGroup(
      List<Bundle> bundles, RowSlices packed, RowPartitioner partitioner, Kernels kernels) {

    this.bundles = bundles;
    this.packed = packed;
    this.partitioner = partitioner;
    this.kernels = kernels;
    passes = passesOver(bundles);
    columnPasses = new ArrayList<>();
    if (packed instanceof PackedRows && Bundle.wideAmong(bundles).isEmpty()) {
      columnPasses.addAll(Pass.overNarrow(bundles, ROOT_PASS_COLUMNS, 0));
    }
    width = widthOf(bundles);
    slots = bundles.stream().mapToInt(Bundle::codes).sum();
  }

  private static List<Pass> passesOver(List<Bundle> bundles) {
    List<Pass> passes = new ArrayList<>(Pass.overWide(Bundle.wideAmong(bundles)));
    passes.addAll(
        Pass.overNarrow(Bundle.narrowAmong(bundles), NARROW_PASS_COLUMNS, Pass.end(passes)));
    return passes;
  }

  /** A packed row's bytes. Padding one that nearly fills a cache line keeps it within one. */
  static int widthOf(List<Bundle> bundles) {
    int bytes = Pass.end(passesOver(bundles));
    return roundUp(bytes, bytes > MOST_BYTES * 3 / 4 ? MOST_BYTES : Long.BYTES);
  }

  /** Cuts bundles into runs that each fill a group. */
  static List<List<Bundle>> cut(List<Bundle> bundles) {
    List<List<Bundle>> runs = new ArrayList<>();
    for (int from = 0, to = 0; from < bundles.size(); from = to) {
      for (int narrow = 0; to < bundles.size(); to++) {
        narrow += bundles.get(to).isNarrow() ? 1 : 0;
        if (!holds(narrow, to + 1 - from - narrow)) {
          break;
        }
      }
      runs.add(bundles.subList(from, to));
    }
    return runs;
  }

  /** Whether a row has room for so many bundles. */
  private static boolean holds(int narrow, int wide) {
    return roundUp(narrow, NARROW_PASS_COLUMNS) + Character.BYTES * roundUp(wide, WIDE_PASS_COLUMNS)
        <= MOST_BYTES;
  }

  private static int roundUp(int count, int unit) {
    return Math.ceilDiv(count, unit) * unit;
  }

  boolean hasAny(boolean[] columns) {
    return bundles.stream().anyMatch(bundle -> bundle.hasAny(columns));
  }

  @Override
  public int pages() {
    return packed instanceof MappedSlices mapped ? mapped.pages() : 1;
  }

  @Override
  public int slots() {
    return slots;
  }

  @Override
  public int work() {
    return bundles.size();
  }

  @Override
  public void clear(long[] histogram) {
    clear(histogram, 0);
  }

  /** The same, where the histogram starts at a later slot of its array. */
  void clear(long[] histogram, int start) {
    for (Pass pass : passes) {
      for (Bundle bundle : pass.bundles()) {
        for (ColumnPart part : bundle.parts()) {
          int first = start + part.firstSlot();
          HistogramLayout.clear(histogram, first, first + part.bins());
        }
      }
    }
  }

  @Override
  public void sum(int node, int firstBlock, int endBlock, long[] pairs, Scratch scratch) {
    // Zeroes just the slots that will be copied out: nobody reads the others.
    List<Pass> summed = readsColumns(node) ? columnPasses : passes;
    for (int number = 0; number < summed.size(); number++) {
      Pass pass = summed.get(number);
      long[] sums = scratch.histogram(number, pass.slots());
      for (int position = 0; position < pass.bundles().length; position++) {
        int first = pass.starts()[position];
        HistogramLayout.clear(sums, first, first + pass.bundles()[position].codes());
      }
    }
    if (readsColumns(node)) {
      sumRoot(partitioner.firstRow(firstBlock), partitioner.firstRow(endBlock), pairs, scratch);
    } else {
      sumScattered(node, firstBlock, endBlock, pairs, scratch);
    }
  }

  private boolean readsColumns(int node) {
    return node == 0 && !columnPasses.isEmpty() && !partitioner.setsRowsAside();
  }

  /** The root holds every row, so nothing need be gathered, and memory is read while adding. */
  private void sumRoot(int firstRow, int endRow, long[] pairs, Scratch scratch) {
    byte[][] columns = new byte[ROOT_PASS_COLUMNS][];
    for (int from = firstRow, to; from < endRow; from = to) {
      to = from + Math.min(ROOT_BATCH, endRow - from);
      for (int number = 0; number < columnPasses.size(); number++) {
        Pass pass = columnPasses.get(number);
        for (int position = 0; position < ROOT_PASS_COLUMNS; position++) {
          columns[position] = pass.bundles()[position % pass.bundles().length].narrow();
        }
        kernels.addColumns(columns, pairs, from, to, scratch.histogram(number, pass.slots()));
      }
    }
  }

  private void sumScattered(int node, int firstBlock, int endBlock, long[] pairs, Scratch scratch) {
    List<BlockRange> batch = new ArrayList<>();
    int rows = 0;
    for (int block = firstBlock; block < endBlock; block++) {
      for (int from = partitioner.from(node, block), end = partitioner.to(node, block);
          from < end; ) {
        int to = Math.min(end, from + Scratch.BATCH - rows);
        batch.add(new BlockRange(block, new RowRange(partitioner.order(), from, to, rows)));
        rows += to - from;
        from = to;
        if (rows == Scratch.BATCH) {
          addBatch(batch, rows, pairs, scratch);
          batch.clear();
          rows = 0;
        }
      }
    }
    addBatch(batch, rows, pairs, scratch);
  }

  @Override
  public void copyOut(int node, Scratch scratch, Sink sink) {
    List<Pass> summed = readsColumns(node) ? columnPasses : passes;
    for (int number = 0; number < summed.size(); number++) {
      Pass pass = summed.get(number);
      long[] sums = scratch.histogram(number, pass.slots());
      for (int position = 0; position < pass.bundles().length; position++) {
        pass.bundles()[position].copyOut(sums, pass.starts()[position], scratch, sink);
      }
    }
  }

  private void addBatch(List<BlockRange> batch, int rows, long[] pairs, Scratch scratch) {
    Kernels.Gathered gathered = scratch.rows;
    int slice = 0;
    for (int number = 0; number < passes.size(); number++) {
      Pass pass = passes.get(number);
      if (number == 0 || pass.end() > slice + SLICE) {
        slice = sliceFor(pass);
        gather(batch, slice, number == 0 ? pairs : null, gathered);
      }
      long[] sums = scratch.histogram(number, pass.slots());
      int offset = pass.offset() - slice;
      if (pass.narrow()) {
        kernels.addNarrow(
            gathered.slices(), offset, pass.bundles().length, gathered.pairs(), rows, sums);
      } else {
        kernels.addWide(gathered.slices(), offset, gathered.pairs(), rows, sums);
      }
    }
  }

  List<Pass> passes() {
    return passes;
  }

  /**
   * The byte at which to start a slice. One that reached into the next row would cost another cache
   * line.
   */
  int sliceFor(Pass pass) {
    return Math.min(pass.offset(), Math.max(0, width - SLICE));
  }

  void gatherSlices(int block, int slice, RowRange range, byte[] into) {
    packed.gatherSlices(block, width, slice, range, into);
  }

  /** Gathers the slice that starts at a row's byte {@code slice}, and the pairs if given. */
  private void gather(
      List<BlockRange> batch, int slice, long @Nullable [] pairs, Kernels.Gathered into) {
    for (BlockRange part : batch) {
      if (pairs != null) {
        packed.gather(part.block, width, slice, pairs, part.range, into);
      } else {
        gatherSlices(part.block, slice, part.range, into.slices());
      }
    }
  }
}
