package dev.boostyard.engine.internal.kernel;

import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;
import static dev.boostyard.engine.internal.kernel.Kernels.NARROW_SLOTS;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;
import static dev.boostyard.engine.internal.kernel.Kernels.WIDE_PASS_COLUMNS;
import static dev.boostyard.engine.internal.math.PortableMath.ROUNDER;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.boostyard.engine.internal.binning.Quads;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in SIMD. No vector is passed to a method of ours, however small: the Vector API uses
 * up the JIT's inlining budget, and a vector that crosses a real call is allocated on the heap.
 */
final class VectorKernels implements Kernels {
  /** A gradient and its hessian, added in one instruction. */
  private static final VectorSpecies<Long> PAIR = LongVector.SPECIES_128;

  /** A quad, or the half or quarter of one that a vector holds. */
  private static final VectorSpecies<Long> QUAD =
      LongVector.SPECIES_PREFERRED.length() > Quads.STRIDE
          ? LongVector.SPECIES_512
          : LongVector.SPECIES_PREFERRED;

  private static final int QUAD_STEP = QUAD.length();

  private static final VarHandle TWO_BINS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** Where each further column starts in the histogram of a narrow pass. */
  private static final int NARROW_LONGS = STRIDE * NARROW_SLOTS;

  /** A slice, or half of one where vectors are no wider, as with ARM's NEON. */
  private static final VectorSpecies<Byte> BYTES =
      ByteVector.SPECIES_PREFERRED.length() < SLICE
          ? ByteVector.SPECIES_128
          : ByteVector.SPECIES_256;

  private static final VectorSpecies<Integer> ROWS = IntVector.SPECIES_PREFERRED;

  /** SSE and NEON have no instruction that packs chosen lanes, and Java's stand-in is slow. */
  private static final boolean COMPRESSES = ROWS.vectorBitSize() >= 256;

  private static final VectorSpecies<Double> BOUNDS = QUAD.withLanes(double.class);

  private final NonInlinedLoop narrowLoop = new NonInlinedLoop(VectorKernels::sumNarrow);
  private final NonInlinedLoop wideLoop = new NonInlinedLoop(VectorKernels::sumWide);

  @Override
  public void gather(
      long[] pairs, byte[] bins, int width, int offset, RowRange range, Gathered into) {
    int[] order = range.order();
    long[] gatheredPairs = into.pairs();
    byte[] slices = into.slices();
    int shift = range.at() - range.from();

    for (int i = range.from(), end = range.to(); i < end; i++) {
      int row = order[i];
      int first = row * width + offset;
      int at = i + shift;
      LongVector.fromArray(PAIR, pairs, STRIDE * row).intoArray(gatheredPairs, STRIDE * at);
      ByteVector.fromArray(BYTES, bins, first).intoArray(slices, SLICE * at);
      if (BYTES.length() < SLICE) {
        ByteVector.fromArray(BYTES, bins, first + SLICE / 2)
            .intoArray(slices, SLICE * at + SLICE / 2);
      }
    }
  }

  @Override
  public void gatherSlices(byte[] bins, int width, int offset, RowRange range, byte[] slices) {
    int[] order = range.order();
    int shift = range.at() - range.from();
    for (int i = range.from(), end = range.to(); i < end; i++) {
      int first = order[i] * width + offset;
      int at = SLICE * (i + shift);
      ByteVector.fromArray(BYTES, bins, first).intoArray(slices, at);
      if (BYTES.length() < SLICE) {
        ByteVector.fromArray(BYTES, bins, first + SLICE / 2).intoArray(slices, at + SLICE / 2);
      }
    }
  }

  // With one load per bin and constant strides, an update is four instructions. Shifting bins out
  // of a word, or adding a variable start, took half as long again. What a row itself costs is
  // shared among the columns of a pass, so seven take a tenth less time each than four.

  @Override
  public void addNarrow(
      byte[] slices, int offset, int columns, long[] pairs, int rows, long[] histogram) {
    narrowLoop.call(slices, offset, columns, pairs, rows, histogram);
  }

  @Override
  public void addWide(byte[] slices, int offset, long[] pairs, int rows, long[] histogram) {
    wideLoop.call(slices, offset, WIDE_PASS_COLUMNS, pairs, rows, histogram);
  }

  /** Each pair of lines finds a column's slot, and adds the row's gradient pair to it. */
  private static void sumNarrow(
      byte[] slices, int offset, int columns, long[] pairs, int rows, long[] histogram) {
    for (int at = 0; at < STRIDE * rows; at += STRIDE) {
      int first = offset + SLICE / STRIDE * at;
      LongVector pair = LongVector.fromArray(PAIR, pairs, at);
      int a = STRIDE * (slices[first] & 0xff);
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = STRIDE * (slices[first + 1] & 0xff) + NARROW_LONGS;
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = STRIDE * (slices[first + 2] & 0xff) + 2 * NARROW_LONGS;
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = STRIDE * (slices[first + 3] & 0xff) + 3 * NARROW_LONGS;
      LongVector.fromArray(PAIR, histogram, d).add(pair).intoArray(histogram, d);
      if (columns > 4) {
        int e = STRIDE * (slices[first + 4] & 0xff) + 4 * NARROW_LONGS;
        LongVector.fromArray(PAIR, histogram, e).add(pair).intoArray(histogram, e);
        int f = STRIDE * (slices[first + 5] & 0xff) + 5 * NARROW_LONGS;
        LongVector.fromArray(PAIR, histogram, f).add(pair).intoArray(histogram, f);
        int g = STRIDE * (slices[first + 6] & 0xff) + 6 * NARROW_LONGS;
        LongVector.fromArray(PAIR, histogram, g).add(pair).intoArray(histogram, g);
      }
    }
  }

  private static void sumWide(
      byte[] slices, int offset, int columns, long[] pairs, int rows, long[] histogram) {
    for (int at = 0; at < STRIDE * rows; at += STRIDE) {
      int first = offset + SLICE / STRIDE * at;
      LongVector pair = LongVector.fromArray(PAIR, pairs, at);
      int a = STRIDE * (char) WIDE.get(slices, first);
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = STRIDE * (char) WIDE.get(slices, first + 2);
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = STRIDE * (char) WIDE.get(slices, first + 4);
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = STRIDE * (char) WIDE.get(slices, first + 6);
      LongVector.fromArray(PAIR, histogram, d).add(pair).intoArray(histogram, d);
    }
  }

  @Override
  public void addColumns(byte[][] columns, long[] pairs, int from, int to, long[] histogram) {
    byte[] first = columns[0];
    byte[] second = columns[1];
    byte[] third = columns[2];
    byte[] fourth = columns[3];

    for (int row = from; row < to; row++) {
      LongVector pair = LongVector.fromArray(PAIR, pairs, STRIDE * row);
      int a = STRIDE * (first[row] & 0xff);
      LongVector.fromArray(PAIR, histogram, a).add(pair).intoArray(histogram, a);
      int b = STRIDE * (second[row] & 0xff) + NARROW_LONGS;
      LongVector.fromArray(PAIR, histogram, b).add(pair).intoArray(histogram, b);
      int c = STRIDE * (third[row] & 0xff) + 2 * NARROW_LONGS;
      LongVector.fromArray(PAIR, histogram, c).add(pair).intoArray(histogram, c);
      int d = STRIDE * (fourth[row] & 0xff) + 3 * NARROW_LONGS;
      LongVector.fromArray(PAIR, histogram, d).add(pair).intoArray(histogram, d);
    }
  }

  @Override
  public void gatherQuads(long[] quads, RowRange range, long[] into) {
    int[] order = range.order();
    int shift = range.at() - range.from();
    for (int i = range.from(), end = range.to(); i < end; i++) {
      int from = Quads.FIRST + Quads.STRIDE * order[i];
      int to = Quads.FIRST + Quads.STRIDE * (i + shift);
      for (int part = 0; part < Quads.STRIDE; part += QUAD_STEP) {
        LongVector.fromArray(QUAD, quads, from + part).intoArray(into, to + part);
      }
    }
  }

  @Override
  public void addQuads(
      byte[] slices, SliceColumns columns, long[] quads, int rows, long[] histogram) {
    int offset = columns.offset();
    int shift = Byte.SIZE * columns.bytes();
    int mask = columns.mask();
    int first = Quads.FIRST + Quads.STRIDE * columns.firstSlot();
    int second = Quads.FIRST + Quads.STRIDE * columns.secondSlot();
    boolean hasSecond = columns.secondSlot() >= 0;
    for (int row = 0; row < rows; row++) {
      int bins = (int) TWO_BINS.get(slices, offset + SLICE * row);
      int a = first + Quads.STRIDE * (bins & mask);
      int b = second + Quads.STRIDE * (bins >>> shift & mask);
      for (int part = 0; part < Quads.STRIDE; part += QUAD_STEP) {
        LongVector quad =
            LongVector.fromArray(QUAD, quads, Quads.FIRST + Quads.STRIDE * row + part);
        LongVector.fromArray(QUAD, histogram, a + part).add(quad).intoArray(histogram, a + part);
        if (hasSecond) {
          LongVector.fromArray(QUAD, histogram, b + part).add(quad).intoArray(histogram, b + part);
        }
      }
    }
  }

  @Override
  public void addSparse(int[] slots, int from, int to, long[] pairs, int row, long[] histogram) {
    LongVector pair = LongVector.fromArray(PAIR, pairs, STRIDE * row);
    for (int entry = from; entry < to; entry++) {
      int index = STRIDE * slots[entry];
      LongVector.fromArray(PAIR, histogram, index).add(pair).intoArray(histogram, index);
    }
  }

  @Override
  public int partition(Threshold threshold, int[] order, int from, int to, int[] keys) {
    int done = COMPRESSES ? (to - from) & -ROWS.length() : 0;
    int right = compress(threshold, order, from, from + done, keys);
    return PlainKernels.finishPartition(threshold, order, from, to, keys, done, right);
  }

  /** Each whole vector that is stored covers only rows and keys that have been read. */
  private static int compress(
      Threshold threshold, int[] order, int from, int to, int[] keysThenRightRows) {
    int lastLeft = threshold.lastLeft();
    int alsoLeft = threshold.alsoLeft();
    int right = 0;
    for (int i = from; i < to; i += ROWS.length()) {
      IntVector rows = IntVector.fromArray(ROWS, order, i);
      IntVector keys = IntVector.fromArray(ROWS, keysThenRightRows, i - from);
      VectorMask<Integer> goLeft = keys.lt(lastLeft + 1).or(keys.eq(alsoLeft));
      rows.compress(goLeft).intoArray(order, i - right);
      rows.compress(goLeft.not()).intoArray(keysThenRightRows, right);
      right += ROWS.length() - goLeft.trueCount();
    }
    return right;
  }

  @Override
  public int addBounds(
      LeftSides sides, int count, GainBound bound, double[] earlier, double[] bounds, double bar) {
    long[] gradients = sides.gradients();
    long[] hessians = sides.hessians();
    LongVector rounder = LongVector.broadcast(QUAD, Double.doubleToRawLongBits(ROUNDER));
    DoubleVector toGradient = DoubleVector.broadcast(BOUNDS, sides.toGradient());
    DoubleVector toLeft = DoubleVector.broadcast(BOUNDS, sides.toLeft(bound));
    DoubleVector mean = DoubleVector.broadcast(BOUNDS, bound.mean());
    DoubleVector bothSides = DoubleVector.broadcast(BOUNDS, bound.bothSides());
    DoubleVector error = DoubleVector.broadcast(BOUNDS, bound.error());
    DoubleVector factor = DoubleVector.broadcast(BOUNDS, bound.factor());
    DoubleVector least = DoubleVector.broadcast(BOUNDS, bound.leastProduct());
    DoubleVector needed = DoubleVector.broadcast(BOUNDS, bar);
    int reaching = count;
    for (int i = 0; i < count; i += BOUNDS.length()) {
      // Flipping the sign bit of what is left of a sum gives the bits of that plus ROUNDER.
      DoubleVector left =
          LongVector.fromArray(QUAD, hessians, i)
              .lanewise(LSHR, GainBound.DROPPED_BITS)
              .lanewise(XOR, rounder)
              .reinterpretAsDoubles()
              .add(toLeft);
      DoubleVector surplus =
          LongVector.fromArray(QUAD, gradients, i)
              .lanewise(LSHR, GainBound.DROPPED_BITS)
              .lanewise(XOR, rounder)
              .reinterpretAsDoubles()
              .add(toGradient)
              .sub(left.mul(mean));
      DoubleVector product = bothSides.sub(left).mul(left);
      DoubleVector sum =
          surplus
              .mul(surplus)
              .add(error)
              .div(product.blend(least, product.lt(least)))
              .mul(factor)
              .add(DoubleVector.fromArray(BOUNDS, earlier, i));
      sum.intoArray(bounds, i);
      reaching -= sum.lt(needed).trueCount();
    }
    return reaching;
  }
}
