package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.math.PortableMath.ROUNDER;

import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.support.VectorApi;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The loops in which training spends its time. Both implementations give the same bits.
 *
 * <p>To sum a histogram is to do, for each row and column:
 *
 * <pre>
 *   histogram[first slot of the column + the row's bin] += the row's gradient pair
 * </pre>
 *
 * <p>The {@code add} methods are that loop for four ways of storing bins. {@link HistogramLayout}
 * draws {@code histogram} and {@code pairs}, and {@code DenseColumnGroup} draws {@code bins}.
 *
 * <p>Nothing here checks that a bin lies within its histogram when the JVM runs with {@code
 * VECTOR_ACCESS_OOB_CHECK=0}; bins come from {@code BinLayout}, which keeps them there.
 */
public interface Kernels {
  /** Rows are gathered this many bytes at a time: a <i>slice</i> of 32 narrow or 16 wide bins. */
  int SLICE = 32;

  /** Reads a wide bin, at its first byte. */
  VarHandle WIDE = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

  /** The slots of each column in the histogram of {@link #addNarrow}. */
  int NARROW_SLOTS = 256;

  /** The most columns of {@link #addNarrow}: their histograms take 28 of the cache's 32 KiB. */
  int NARROW_PASS_COLUMNS = 7;

  /** The columns of {@link #addWide}, whose histograms are larger. */
  int WIDE_PASS_COLUMNS = 4;

  /** The columns of {@link #addColumns}, each of which takes a register. */
  int ROOT_PASS_COLUMNS = 4;

  /** The candidates of {@link #addBounds} come in multiples of this. */
  int BOUND_BATCH = 8;

  /**
   * Which rows to gather, and where to.
   *
   * @param order holds the rows' numbers, from {@code from} to {@code to - 1}
   * @param at the first row's position among those gathered
   */
  record RowRange(int[] order, int from, int to, int at) {}

  /** A batch of rows, copied side by side: row {@code i} has the {@code i}th pair and slice. */
  record Gathered(long[] pairs, byte[] slices) {}

  /**
   * One or two columns of gathered slices. Two share the loading of a row's quad, and more would
   * not fit the level-1 cache.
   *
   * @param offset the byte of a slice at which the first one's bin starts
   * @param bytes of a bin: 1 or 2
   * @param firstSlot what to add to the first one's bin to get its slot
   * @param secondSlot likewise; -1 if there is no second column
   */
  record SliceColumns(int offset, int bytes, int firstSlot, int secondSlot) {
    int mask() {
      return (1 << (Byte.SIZE * bytes)) - 1;
    }
  }

  /** Keys up to {@code lastLeft} go left, and so does {@code alsoLeft}, which is -1 for none. */
  record Threshold(int lastLeft, int alsoLeft) {
    /** For keys that are 0 to go left and 1 to go right. */
    public static final Threshold OF_SIDES = new Threshold(0, -1);
  }

  /** The left side of split {@code i} has {@code gradients[i] + gradient}, and so for hessians. */
  record LeftSides(long[] gradients, long[] hessians, long gradient, long hessian) {
    /** What takes a shortened sum plus {@code ROUNDER} to the left side's G. */
    double toGradient() {
      return (double) (gradient >> GainBound.DROPPED_BITS) - ROUNDER;
    }

    /** The same, to its H + λ. */
    double toLeft(GainBound bound) {
      return (double) (hessian >> GainBound.DROPPED_BITS) - ROUNDER + bound.lambda();
    }
  }

  /** The Vector API where the JVM was started with its module, else plain loops. */
  static Kernels best() {
    return KernelChoice.BEST;
  }

  /** Gets {@link #best} ready on a thread of its own, which then ends. */
  static void prepare() {
    Thread.ofPlatform().name("boostyard-warm-up").daemon().start(Kernels::best);
  }

  /** Gets the loops of vector leaves ready too, which few runs need. */
  static void prepareQuads() {
    if (VectorApi.isFast()) {
      WarmUp.ofQuads(best());
    }
  }

  /** Whether {@link #best} had to do without the Vector API. */
  static boolean fellBack() {
    return VectorApi.isMissed();
  }

  /** Gathers each row's pair, and its slice at {@code bins[row * width + offset]}. */
  void gather(long[] pairs, byte[] bins, int width, int offset, RowRange range, Gathered into);

  /** Gathers another slice of the same rows, whose pairs are there and whose bins are in cache. */
  void gatherSlices(byte[] bins, int width, int offset, RowRange range, byte[] slices);

  /**
   * Adds gathered rows to the histograms of the one-byte columns that start at byte {@code offset}
   * of each slice. It handles four columns, or seven if {@code columns} is more than four, whatever
   * bytes lie there.
   */
  void addNarrow(byte[] slices, int offset, int columns, long[] pairs, int rows, long[] histogram);

  /** The same for four wide bins, which are slot numbers in {@code histogram} already. */
  void addWide(byte[] slices, int offset, long[] pairs, int rows, long[] histogram);

  /** As {@link #addNarrow}, for rows that lie side by side in four columns and in {@code pairs}. */
  void addColumns(byte[][] columns, long[] pairs, int from, int to, long[] histogram);

  /** Copies the rows' {@link Quads} side by side. */
  void gatherQuads(long[] quads, RowRange range, long[] into);

  /**
   * Adds gathered quads to the slots of one column, or of two side by side. Slots are quads too.
   */
  void addQuads(byte[] slices, SliceColumns columns, long[] quads, int rows, long[] histogram);

  /** Adds the pair of one row to the slots {@code slots[from]} to {@code slots[to - 1]}. */
  void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram);

  /**
   * Partitions the rows {@code order[from]} to {@code order[to - 1]}, keeping their order on either
   * side, and returns where those that went right start.
   *
   * @param keys holds theirs from its start, and is overwritten
   */
  int partition(Threshold threshold, int[] order, int from, int to, int[] keys);

  /**
   * Writes {@code earlier} plus the bounds of some splits to {@code bounds}, and returns how many
   * then reach a bar.
   */
  int addBounds(
      LeftSides sides, int count, GainBound bound, double[] earlier, double[] bounds, double bar);
}
