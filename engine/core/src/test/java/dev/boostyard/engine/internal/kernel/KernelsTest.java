package dev.boostyard.engine.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.kernel.Kernels.Gathered;
import dev.boostyard.engine.internal.kernel.Kernels.Threshold;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The vector kernels against their plain twins, at lengths around those of vectors and batches. */
class KernelsTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 4, 5, 8, 9, 511, 512, 513, 1_024})
  void bothGiveTheSameBits(int size) {
    var random = new Random(size);
    byte[] bins = new byte[40 * (size + 2)];
    random.nextBytes(bins);
    long[] pairs = random.longs(2L * size + 2).toArray();
    int[] slots = random.ints(size, 0, 300).toArray();

    double[] positives =
        random.doubles(size, 1, 2).map(x -> Math.scalb(x, random.nextInt(-60, 3))).toArray();

    var range = new Kernels.RowRange(random.ints(size, 0, size + 1).toArray(), size / 3, size, 1);
    byte[] slices = new byte[Kernels.SLICE * (size + 1)];
    random.nextBytes(slices);

    assertTwins(
        pairs::clone,
        (kernels, into) ->
            kernels.gather(pairs, bins, 40, 8, range, new Gathered(into, slices.clone())));
    assertTwins(
        slices::clone,
        (kernels, into) ->
            kernels.gather(pairs, bins, 40, 8, range, new Gathered(pairs.clone(), into)));
    assertTwins(slices::clone, (kernels, into) -> kernels.gatherSlices(bins, 40, 8, range, into));
    for (int columns : new int[] {1, 4, 5, 7}) {
      assertTwins(
          () -> new long[2 * Kernels.NARROW_PASS_COLUMNS * Kernels.NARROW_SLOTS],
          (kernels, sums) -> kernels.addNarrow(slices, size % 32, columns, pairs, size, sums));
    }
    byte[][] columns = {bins, slices, Arrays.copyOfRange(bins, 1, size + 1), slices};
    assertTwins(
        () -> new long[2_048],
        (kernels, sums) -> kernels.addColumns(columns, pairs, size / 3, size, sums));
    assertTwins(
        () -> new long[1 << 17],
        (kernels, sums) -> kernels.addWide(slices, 8 * (size % 4), pairs, size, sums));
    assertTwins(
        () -> new long[600],
        (kernels, sums) -> kernels.addSparse(slots, size / 3, size, pairs, size / 2, sums));

    long[] quads = random.longs(Quads.offset(size + 2)).toArray();
    assertTwins(quads::clone, (kernels, into) -> kernels.gatherQuads(quads, range, into));
    for (var column :
        List.of(
            new Kernels.SliceColumns(31, 1, 256, -1),
            new Kernels.SliceColumns(30, 1, 0, 256),
            new Kernels.SliceColumns(2, 2, 0, 0))) {
      assertTwins(
          () -> new long[Quads.offset(256 + column.mask() + 1)],
          (kernels, sums) -> kernels.addQuads(slices, column, quads, size, sums));
    }

    var sides =
        new Kernels.LeftSides(
            random.longs(size).toArray(), random.longs(size).toArray(), -1L << 50, 1L << 49);
    var bound = new GainBound(1e12, 0.3, 2e15, 1e9, 1e28, 2, 0);
    assertTwins(
        () -> new double[size + 1],
        (kernels, sums) ->
            sums[size] =
                kernels.addBounds(sides, size & -Kernels.BOUND_BATCH, bound, positives, sums, 100));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 8, 15, 16, 17, 33, 1_000})
  void bothPartitionRowsInOrderAndLeaveTheirNeighboursAlone(int size) {
    var random = new Random(size);
    byte[] bins = new byte[4_000];
    random.nextBytes(bins);
    int[] rows = random.ints(size + 6, 0, bins.length).toArray();
    for (int lastLeft : new int[] {-1, 0, 100, 200, 255}) {
      for (int alsoLeft : new int[] {-1, bins[rows[3]] & 0xff, 256}) {
        IntPredicate goesLeft =
            row -> (bins[row] & 0xff) <= lastLeft || (bins[row] & 0xff) == alsoLeft;
        int[] expected =
            Stream.of(
                    Arrays.stream(rows, 0, 3),
                    Arrays.stream(rows, 3, 3 + size).filter(goesLeft),
                    Arrays.stream(rows, 3, 3 + size).filter(goesLeft.negate()),
                    Arrays.stream(rows, 3 + size, rows.length))
                .flatMapToInt(part -> part)
                .toArray();
        for (Kernels kernels : List.of(new PlainKernels(), new VectorKernels())) {
          int[] order = rows.clone();
          int[] keys = Arrays.stream(rows, 3, 3 + size).map(row -> bins[row] & 0xff).toArray();
          int middle =
              kernels.partition(new Threshold(lastLeft, alsoLeft), order, 3, 3 + size, keys);
          assertThat(middle - 3L)
              .isEqualTo(Arrays.stream(rows, 3, 3 + size).filter(goesLeft).count());
          assertThat(order).isEqualTo(expected);
        }
      }
    }
  }

  private static <T> void assertTwins(Supplier<T> input, BiConsumer<Kernels, T> kernel) {
    T plain = input.get();
    T vector = input.get();
    kernel.accept(new PlainKernels(), plain);
    kernel.accept(new VectorKernels(), vector);
    assertThat(vector).isEqualTo(plain);
  }
}
