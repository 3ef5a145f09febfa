package dev.boostyard.engine.cuda;

import dev.boostyard.engine.cuda.Memory.Buffer;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The binned rows on the card, as the kernels' {@code Bins} describes them. Dense columns of up to
 * 256 bins are <i>narrow</i>, and take the fast path. Wider ones, and all of sparse data, are
 * stored as <i>entries</i>.
 */
final class DeviceBins {
  private static final int SLICE = 32;
  private static final int MOST_NARROW_BINS = 256;
  private static final int BYTES_PER_UPLOAD = 8 << 20;

  /** Their share of the packed bytes stays in the first cache while its columns are filled in. */
  private static final int ROWS_PER_TASK = 1024;

  private final Gpu gpu;
  private final Columns columns;
  private final int rows;
  private final int[] narrowColumns;
  private final int[] wideColumns;
  private final Buffer narrowTable;
  private final Buffer narrow;
  private final Buffer missing;
  private final Buffer entries;
  private final Buffer offsets;

  DeviceBins(Gpu gpu, Columns columns, BinnedRows binned) {
    this.gpu = gpu;
    this.columns = columns;
    this.rows = binned.rows();
    int dense = binned instanceof BinnedRows.Sparse ? 0 : columns.count();
    narrowColumns =
        IntStream.range(0, dense).filter(c -> columns.bins(c) <= MOST_NARROW_BINS).toArray();
    wideColumns =
        IntStream.range(0, dense).filter(c -> columns.bins(c) > MOST_NARROW_BINS).toArray();
    boolean someMissing =
        Arrays.stream(narrowColumns).anyMatch(c -> columns.layout().slotsOf(c) > columns.bins(c));
    long cells = (long) Math.ceilDiv(narrowColumns.length, SLICE) * rows;
    long entryCount =
        binned instanceof BinnedRows.Sparse sparse
            ? sparse.offsets()[rows]
            : (long) wideColumns.length * rows;
    narrowTable = gpu.memory.reserve(Columns.BYTES_EACH * narrowColumns.length);
    narrow = gpu.memory.reserve(cells * SLICE);
    missing = gpu.memory.reserve(someMissing ? cells * Integer.BYTES : 0);
    entries = gpu.memory.reserve(entryCount * Integer.BYTES);
    offsets =
        gpu.memory.reserve(binned instanceof BinnedRows.Sparse ? (rows + 1L) * Integer.BYTES : 0);
  }

  void load(BinnedRows binned, ThreadPool threads) {
    if (binned instanceof BinnedRows.Sparse sparse) {
      gpu.copier.upload(MemorySegment.ofArray(sparse.offsets()), offsets.address());
      gpu.copier.upload(
          MemorySegment.ofArray(sparse.slots()).asSlice(0, entries.bytes()), entries.address());
      return;
    }
    gpu.copier.upload(columns.describe(narrowColumns), narrowTable.address());
    loadNarrow(binned, threads);
    if (wideColumns.length > 0) {
      loadWide(binned, threads);
    }
  }

  /** The kernels' {@code Bins}. */
  long[] struct() {
    return new long[] {
      narrow.address(),
      missing.address(),
      entries.address(),
      offsets.address(),
      wideColumns.length,
      rows
    };
  }

  /** Ascending. */
  int[] narrowColumns() {
    return narrowColumns;
  }

  /** A {@code Column} for each narrow column. */
  Buffer narrowTable() {
    return narrowTable;
  }

  /** A column's position among the narrow ones; -1 if it is not one. */
  int positionOf(int column) {
    return Math.max(-1, Arrays.binarySearch(narrowColumns, column));
  }

  /** The mean, rounded up. */
  int entriesPerRow() {
    return (int) Math.ceilDiv(entries.bytes() / Integer.BYTES, Math.max(1, rows));
  }

  private void loadNarrow(BinnedRows binned, ThreadPool threads) {
    int batch = Math.min(rows, BYTES_PER_UPLOAD / SLICE);
    byte[] bytes = new byte[batch * SLICE];
    int[] masks = new int[batch];
    for (int slice = 0; slice * SLICE < narrowColumns.length; slice++) {
      int[] inSlice =
          Arrays.copyOfRange(
              narrowColumns, slice * SLICE, Math.min(narrowColumns.length, (slice + 1) * SLICE));
      for (long done = 0; done < rows; done += batch) {
        int first = (int) done;
        int count = Math.min(batch, rows - first);
        threads.forRanges(
            count,
            ROWS_PER_TASK,
            (from, to, _) -> {
              Arrays.fill(bytes, from * SLICE, to * SLICE, (byte) 0);
              Arrays.fill(masks, from, to, 0);
              for (int position = 0; position < inSlice.length; position++) {
                int bins = columns.bins(inSlice[position]);
                for (int row = from; row < to; row++) {
                  int bin = binned.bin(first + row, inSlice[position]);
                  bytes[row * SLICE + position] = (byte) (bin < bins ? bin : 0);
                  masks[row] |= (bin < bins ? 0 : 1) << position;
                }
              }
            });
        long cell = (long) slice * rows + first;
        uploadRows(MemorySegment.ofArray(bytes), narrow, SLICE, cell, count);
        if (missing.bytes() > 0) {
          uploadRows(MemorySegment.ofArray(masks), missing, Integer.BYTES, cell, count);
        }
      }
    }
  }

  /** A missing value's entry is the spare slot after its column's bins. */
  private void loadWide(BinnedRows binned, ThreadPool threads) {
    int width = wideColumns.length;
    int batch = Math.min(rows, Math.ceilDiv(BYTES_PER_UPLOAD / Integer.BYTES, width));
    int[] slots = new int[batch * width];
    for (long done = 0; done < rows; done += batch) {
      int first = (int) done;
      int count = Math.min(batch, rows - first);
      threads.forRanges(
          count,
          Math.ceilDiv(ROWS_PER_TASK * SLICE, width),
          (from, to, _) -> {
            for (int position = 0; position < width; position++) {
              int column = wideColumns[position];
              for (int row = from; row < to; row++) {
                slots[row * width + position] =
                    columns.firstSlot(column) + binned.bin(first + row, column);
              }
            }
          });
      uploadRows(MemorySegment.ofArray(slots), entries, (long) width * Integer.BYTES, first, count);
    }
  }

  private void uploadRows(MemorySegment from, Buffer to, long bytesEach, long first, int count) {
    gpu.copier.upload(from.asSlice(0, count * bytesEach), to.address() + first * bytesEach);
  }
}
