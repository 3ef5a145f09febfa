package dev.boostyard.engine.internal.math;

import static dev.boostyard.engine.Collective.Reduction.SUM;

import dev.boostyard.engine.internal.support.ExecutionContext;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Adds doubles with no rounding at all, so neither their order nor an outlier affects the rest.
 *
 * <p>The sum is one integer in units of the smallest double, held as 32-bit digits. Each digit has
 * a long to itself, so 2^31 additions fit before carries must be passed on.
 */
public final class ExactSum {
  private static final int DIGITS = 67;

  // After the digits come counts of the values that have none.
  private static final int NANS = DIGITS;
  private static final int POSITIVE_INFINITIES = DIGITS + 1;
  private static final int NEGATIVE_INFINITIES = DIGITS + 2;
  private static final int WORDS = DIGITS + 3;
  private static final long DIGIT_MASK = 0xffff_ffffL;

  /** The most terms of a {@link Batch}. They stay in the level-1 cache. */
  private static final int BATCH = 1024;

  private static final ThreadLocal<double[]> BUFFER =
      ThreadLocal.withInitial(() -> new double[BATCH]);

  /** A batch of integers of this size sums within a long. */
  private static final int PIECE_BITS = 50;

  private static final int MODERATE_EXPONENT = 800;

  /** Adds the terms of rows {@code from} to {@code to - 1}, to one or more sums. */
  public interface Terms {
    void add(int from, int to, ExactSum[] sums);
  }

  /** Writes the terms of rows {@code from} to {@code to - 1} to the start of an array. */
  public interface Batch {
    static Batch of(float[] byRow) {
      return (from, to, terms) -> {
        for (int i = 0; i < to - from; i++) {
          terms[i] = byRow[from + i];
        }
      };
    }

    void compute(int from, int to, double[] terms);
  }

  private final long[] words = new long[WORDS];

  /** Computes {@code count} sums over the rows of all nodes, in parallel and in one exchange. */
  public static double[] overRows(ExecutionContext context, int rows, int count, Terms terms) {
    return overItems(context, rows, ExecutionContext.ROWS_PER_TASK, count, terms);
  }

  /** One sum, with a term for each row. */
  public static double ofBatches(ExecutionContext context, int rows, Batch batch) {
    return overRows(context, rows, 1, (from, to, sums) -> sums[0].addAll(from, to, batch))[0];
  }

  /**
   * As {@link #overRows}, over items such as queries, of which {@code itemsPerTask} make one task.
   */
  public static double[] overItems(
      ExecutionContext context, int items, int itemsPerTask, int count, Terms terms) {
    ExactSum[][] byWorker = new ExactSum[context.threads().count()][];
    context
        .threads()
        .forEvenRanges(
            items,
            itemsPerTask,
            (from, to, worker) -> {
              if (byWorker[worker] == null) {
                byWorker[worker] = new ExactSum[count];
                Arrays.setAll(byWorker[worker], _ -> new ExactSum());
              }
              terms.add(from, to, byWorker[worker]);
              for (ExactSum sum : byWorker[worker]) {
                sum.carry();
              }
            });
    long[] total = new long[count * WORDS];
    for (ExactSum[] sums : byWorker) {
      for (int i = 0; sums != null && i < total.length; i++) {
        total[i] += sums[i / WORDS].words[i % WORDS];
      }
    }
    context.gang().allreduce(total, SUM);
    double[] values = new double[count];
    Arrays.setAll(values, sum -> valueOf(total, sum * WORDS));
    return values;
  }

  public void add(double value) {
    long bits = Double.doubleToRawLongBits(value);
    int exponent = (int) (bits >>> 52) & 0x7ff;
    if (exponent == 0x7ff) {
      words[Double.isNaN(value) ? NANS : value > 0 ? POSITIVE_INFINITIES : NEGATIVE_INFINITIES]++;
      return;
    }
    long magnitude = (bits & 0xf_ffff_ffff_ffffL) | (exponent == 0 ? 0 : 1L << 52);
    long sign = bits >> 63;
    long mantissa = (magnitude ^ sign) - sign;
    int position = Math.max(exponent - 1, 0);
    int digit = position >> 5;
    int shift = position & 31;
    long above = mantissa >> (32 - shift);
    words[digit] += (mantissa << shift) & DIGIT_MASK;
    words[digit + 1] += above & DIGIT_MASK;
    words[digit + 2] += above >> 32;
  }

  /** Adds the terms of some rows, several times as fast as one by one. */
  public void addAll(int from, int to, Batch batch) {
    double[] buffer = BUFFER.get();
    for (int start = from; start < to; start += BATCH) {
      int count = Math.min(BATCH, to - start);
      batch.compute(start, start + count, buffer);
      Arrays.fill(buffer, count, MathKernels.padded(count), 0);
      addInPieces(buffer, MathKernels.padded(count));
    }
  }

  /**
   * Each value is cut at two fixed binary places below the largest, and the pieces of either size
   * add up without rounding.
   */
  private void addInPieces(double[] values, int count) {
    int exponent = ReadyMath.forSums().largestExponent(values, count);
    if (Math.abs(exponent) > MODERATE_EXPONENT) {
      Arrays.stream(values, 0, count).forEach(this::add);
      return;
    }
    // Adding and subtracting one of these rounds to a multiple of its last place.
    double coarse = Math.scalb(PortableMath.ROUNDER, exponent + 1 - PIECE_BITS);
    double fine = Math.scalb(coarse, -PIECE_BITS);
    // Such a sum's bits count those last places, and integers can be added in SIMD lanes.
    MathKernels.Pieces pieces = ReadyMath.forSums().sumPieces(values, count, coarse, fine);
    addMultiple(pieces.highs() - count * Double.doubleToRawLongBits(coarse), Math.ulp(coarse));
    addMultiple(pieces.lows() - count * Double.doubleToRawLongBits(fine), Math.ulp(fine));
    if (!pieces.isExact()) {
      addLeftOvers(values, count, coarse, fine);
    }
  }

  private void addMultiple(long count, double unit) {
    add((double) (count & ~DIGIT_MASK) * unit);
    add((double) (count & DIGIT_MASK) * unit);
  }

  private void addLeftOvers(double[] values, int count, double coarse, double fine) {
    for (int i = 0; i < count; i++) {
      double value = values[i];
      double rest = value - ((value + coarse) - coarse);
      double low = (rest + fine) - fine;
      if (rest != low) {
        add(rest - low);
      }
    }
  }

  private void carry() {
    for (int digit = 0; digit < DIGITS - 1; digit++) {
      words[digit + 1] += words[digit] >> 32;
      words[digit] &= DIGIT_MASK;
    }
  }

  private static double valueOf(long[] words, int start) {
    double special =
        (words[start + NANS] > 0 ? Double.NaN : 0)
            + (words[start + POSITIVE_INFINITIES] > 0 ? Double.POSITIVE_INFINITY : 0)
            + (words[start + NEGATIVE_INFINITIES] > 0 ? Double.NEGATIVE_INFINITY : 0);
    if (!Double.isFinite(special)) {
      return special;
    }
    int lowest = 0;
    int highest = DIGITS - 1;
    while (highest > 0 && words[start + highest] == 0) {
      highest--;
    }
    while (lowest < highest && words[start + lowest] == 0) {
      lowest++;
    }
    BigInteger sum = BigInteger.ZERO;
    for (int digit = highest; digit >= lowest; digit--) {
      sum = sum.shiftLeft(32).add(BigInteger.valueOf(words[start + digit]));
    }
    int dropped = Math.max(0, sum.bitLength() - 128);
    return Math.scalb(sum.shiftRight(dropped).doubleValue(), 32 * lowest + dropped - 1074);
  }
}
