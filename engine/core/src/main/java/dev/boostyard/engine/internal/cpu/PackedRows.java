package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;

import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.RowRange;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The codes of one {@link DenseColumnGroup}, row by row, in an array for each block. Another group
 * may take the arrays over.
 */
final class PackedRows implements RowSlices {
  /** With an array's header this fills a cache line, so that a node's rows start where lines do. */
  private static final int FIRST_ROW_OFFSET = 48;

  private static final int ROWS_AT_ONCE = 512;
  private static final long EVEN_BYTES = 0x00ff_00ff_00ff_00ffL;
  private static final long EVEN_PAIRS = 0x0000_ffff_0000_ffffL;
  private static final long LOW_HALF = 0xffff_ffffL;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final RowPartitioner partitioner;
  private final Kernels kernels;
  private final byte[][] blocks;

  PackedRows(RowPartitioner partitioner, Kernels kernels) {
    this.kernels = kernels;
    this.partitioner = partitioner;
    blocks = new byte[partitioner.blocks()][0];
  }

  @Override
  public void gather(
      int block, int width, int slice, long[] pairs, RowRange range, Kernels.Gathered into) {
    kernels.gather(pairs, blocks[block], width, offset(block, width) + slice, range, into);
  }

  @Override
  public void gatherSlices(int block, int width, int slice, RowRange range, byte[] into) {
    kernels.gatherSlices(blocks[block], width, offset(block, width) + slice, range, into);
  }

  /** Row {@code r} starts this far past byte {@code r * width} of its block's array. */
  private int offset(int block, int width) {
    return FIRST_ROW_OFFSET - partitioner.firstRow(block) * width;
  }

  /** Must have been called for every block before anything is summed. */
  void pack(int block, List<Bundle> bundles) {
    int width = DenseColumnGroup.widthOf(bundles);
    int firstRow = partitioner.firstRow(block);
    int size = partitioner.firstRow(block + 1) - firstRow;
    int length = FIRST_ROW_OFFSET + size * width + SLICE; // A slice may reach past its row.
    if (blocks[block].length < length) {
      blocks[block] = new byte[length];
    }
    packRows(bundles, firstRow, size, blocks[block], FIRST_ROW_OFFSET);
  }

  /**
   * Writes rows from byte {@code start} on, a word of four wide or eight narrow codes at a time.
   */
  static void packRows(List<Bundle> bundles, int firstRow, int size, byte[] packed, int start) {
    List<Pass> wide = Pass.overWide(Bundle.wideAmong(bundles));
    List<Bundle> narrow = Bundle.narrowAmong(bundles);
    int width = DenseColumnGroup.widthOf(bundles);
    for (int from = 0; from < size; from += ROWS_AT_ONCE) {
      int row = firstRow + from;
      int end = row + Math.min(ROWS_AT_ONCE, size - from);
      int at = start + from * width;
      for (Pass pass : wide) {
        packWide(pass, row, end, packed, at, width);
        at += Long.BYTES;
      }
      for (int first = 0; first < narrow.size(); first += Long.BYTES) {
        packNarrow(narrow, first, row, end, packed, at + first, width);
      }
    }
  }

  // Past the last bundle, a word repeats that one's code, or has its position's start alone.

  private static void packNarrow(
      List<Bundle> bundles, int first, int from, int to, byte[] packed, int at, int width) {
    byte[] a = narrowCodes(bundles, first);
    byte[] b = narrowCodes(bundles, first + 1);
    byte[] c = narrowCodes(bundles, first + 2);
    byte[] d = narrowCodes(bundles, first + 3);
    byte[] e = narrowCodes(bundles, first + 4);
    byte[] f = narrowCodes(bundles, first + 5);
    byte[] g = narrowCodes(bundles, first + 6);
    byte[] h = narrowCodes(bundles, first + 7);
    int row = from;
    for (; row <= to - Long.BYTES; row += Long.BYTES, at += Long.BYTES * width) {
      transpose(
          word(a, row),
          word(b, row),
          word(c, row),
          word(d, row),
          word(e, row),
          word(f, row),
          word(g, row),
          word(h, row),
          packed,
          at,
          width);
    }
    for (; row < to; row++, at += width) {
      for (int position = 0; position < Long.BYTES; position++) {
        packed[at + position] = narrowCodes(bundles, first + position)[row];
      }
    }
  }

  private static long word(byte[] codes, int row) {
    return (long) WORD.get(codes, row);
  }

  /**
   * Takes eight rows of each of eight columns, and writes eight columns of each row. Words swap
   * single bytes with their neighbours, then pairs of bytes two words apart, and then halves.
   */
  private static void transpose(
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      byte[] rows,
      int at,
      int width) {
    long ab = (a >>> 8 ^ b) & EVEN_BYTES;
    long cd = (c >>> 8 ^ d) & EVEN_BYTES;
    long ef = (e >>> 8 ^ f) & EVEN_BYTES;
    long gh = (g >>> 8 ^ h) & EVEN_BYTES;
    transposePairs(a ^ ab << 8, c ^ cd << 8, e ^ ef << 8, g ^ gh << 8, rows, at, 2 * width);
    transposePairs(b ^ ab, d ^ cd, f ^ ef, h ^ gh, rows, at + width, 2 * width);
  }

  private static void transposePairs(
      long a, long b, long c, long d, byte[] rows, int at, int step) {
    long ab = (a >>> 16 ^ b) & EVEN_PAIRS;
    long cd = (c >>> 16 ^ d) & EVEN_PAIRS;
    transposeHalves(a ^ ab << 16, c ^ cd << 16, rows, at, 2 * step);
    transposeHalves(b ^ ab, d ^ cd, rows, at + step, 2 * step);
  }

  private static void transposeHalves(long a, long b, byte[] rows, int at, int step) {
    WORD.set(rows, at, (a & LOW_HALF) | b << 32);
    WORD.set(rows, at + step, a >>> 32 | (b & ~LOW_HALF));
  }

  private static byte[] narrowCodes(List<Bundle> bundles, int position) {
    return bundles.get(Math.min(position, bundles.size() - 1)).narrow();
  }

  private static void packWide(Pass pass, int from, int to, byte[] packed, int at, int width) {
    Bundle[] bundles = pass.bundles();
    char[] a = bundles[0].wide();
    char[] b = bundles[1 % bundles.length].wide();
    char[] c = bundles[2 % bundles.length].wide();
    char[] d = bundles[3 % bundles.length].wide();
    long used = -1L >>> (Long.SIZE - Character.SIZE * bundles.length);
    int[] first = pass.starts();
    long starts = first[0] | (long) first[1] << 16 | (long) first[2] << 32 | (long) first[3] << 48;
    for (int row = from; row < to; row++, at += width) {
      long codes = a[row] | (long) b[row] << 16 | (long) c[row] << 32 | (long) d[row] << 48;
      WORD.set(packed, at, starts + (codes & used));
    }
  }
}
