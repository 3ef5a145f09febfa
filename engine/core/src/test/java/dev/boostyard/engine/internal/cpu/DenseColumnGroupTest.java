package dev.boostyard.engine.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device.NodeSplit;
import dev.boostyard.engine.internal.device.SplitCondition;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.PlainKernels;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Passes, slices and groups end at different columns for every width of a table. */
class DenseColumnGroupTest {
  /** Two blocks, and more than a batch in the left child. */
  private static final int ROWS = 2_200;

  private static final int LAST_LEFT_BIN = 149;

  @ParameterizedTest(name = "one wide column in {0}")
  @ValueSource(ints = {1, 2, 9, 1_000})
  void everyWidthSumsAsALoopOverRowsDoes(int wideEvery) {
    var random = new Random(wideEvery);
    for (int columns = 1; columns <= 72; columns++) {
      BinLayout layout = layout(columns, wideEvery);
      BinnedRows.Dense rows = randomRows(layout, random);
      boolean[] used = new boolean[columns];
      double share = columns % 3 == 0 ? 0.15 : 1;
      for (int column = 0; column < columns; column++) {
        used[column] = column == columns - 1 || random.nextDouble() < share;
      }
      for (Kernels kernels : List.of(Kernels.best(), new PlainKernels())) {
        checkRootAndChild(layout, rows, used, sampledPairs(random), kernels);
      }
    }
  }

  @Test
  void bundledColumnsSumAsALoopOverRowsDoes() {
    var random = new Random(0);
    // A column to split on, 30 exclusive flags, and columns of 1 to 6 bins.
    BinLayout layout =
        layout(IntStream.range(0, 60).map(c -> c == 0 ? 256 : c <= 30 ? 2 : 1 + c % 6).toArray());
    BinnedRows.Dense rows = randomRows(layout, random);
    for (int row = 0; row < ROWS; row++) {
      int hot = random.nextInt(1, 31);
      for (int column = 1; column <= 30; column++) {
        rows.narrow()[column][row] = (byte) (column == hot ? 1 : 0);
      }
    }
    boolean[] used = new boolean[layout.columns()];
    Arrays.fill(used, true);

    try (var threads = new ThreadPool(1)) {
      assertThat(Bundler.bundle(layout, rows, threads))
          .hasSizeLessThan(20)
          .anyMatch(bundle -> bundle.parts().length >= 30 && bundle.codes() == 31);
    }
    checkRootAndChild(layout, rows, used, sampledPairs(random), Kernels.best());
  }

  @ParameterizedTest(name = "{0} rows in 100 are in the last bin")
  @ValueSource(ints = {0, 1, 50, 100})
  void fullColumnsWithMissingValuesTakeAByteEach(int lastInHundred) {
    var random = new Random(lastInHundred);
    int[] bins = new int[12];
    Arrays.fill(bins, 256);
    BinLayout layout = layout(bins, 1);
    BinnedRows.Dense rows = randomRows(layout, random);
    for (char[] column : rows.wide()) {
      for (int row = 0; row < ROWS; row++) {
        int other = random.nextInt(5) == 0 ? 256 : random.nextInt(255);
        column[row] = (char) (random.nextInt(100) < lastInHundred ? 255 : other);
      }
    }
    boolean[] used = new boolean[bins.length];
    Arrays.fill(used, 0, 10, true);

    try (var threads = new ThreadPool(1)) {
      assertThat(Bundler.bundle(layout, rows, threads))
          .hasSizeLessThanOrEqualTo(bins.length + 3)
          .allMatch(Bundle::isNarrow);
    }
    checkRootAndChild(layout, rows, used, sampledPairs(random), Kernels.best());
  }

  /** Some rows add nothing, and some have only a gradient or a hessian. */
  private static long[] sampledPairs(Random random) {
    return random.longs(2 * ROWS).map(sum -> sum % 2 == 0 ? 0 : sum).toArray();
  }

  private static void checkRootAndChild(
      BinLayout layout, BinnedRows.Dense rows, boolean[] used, long[] pairs, Kernels kernels) {
    try (var threads = new ThreadPool(1)) {
      var partitioner = new RowPartitioner(layout, ROWS, _ -> rows, kernels, threads);
      var grouped = new GroupedDenseRows(layout, rows, partitioner, kernels, threads);
      boolean[] others = new boolean[used.length];
      Arrays.fill(others, 0, used.length / 2, true);
      grouped.columnGroups(others); // An earlier tree's, whose arrays are taken over.
      List<? extends ColumnGroup> groups = grouped.columnGroups(used);
      partitioner.reset(
          used.length % 2 == 0
              ? List.of(new PairArray(pairs, 0, HistogramLayout.STRIDE))
              : List.of());
      var scratch = new Scratch();
      long[] root = new long[2 * layout.slots()];
      long[] left = root.clone();
      groups.forEach(group -> group.sumWhole(0, partitioner.blocks(), pairs, scratch, root));
      var split = new SplitCondition(0, LAST_LEFT_BIN, null, false);
      partitioner.partition(List.of(new NodeSplit(0, 1, split)));
      groups.forEach(group -> group.sumWhole(1, partitioner.blocks(), pairs, scratch, left));

      for (int column : IntStream.range(0, used.length).filter(c -> used[c]).toArray()) {
        int from = 2 * layout.firstSlots()[column];
        int to = from + 2 * layout.bins()[column];
        assertThat(Arrays.copyOfRange(root, from, to))
            .as("the root's column %s of %s", column, used.length)
            .isEqualTo(sums(rows, column, to - from, pairs, Integer.MAX_VALUE));
        assertThat(Arrays.copyOfRange(left, from, to))
            .as("the child's column %s of %s", column, used.length)
            .isEqualTo(sums(rows, column, to - from, pairs, LAST_LEFT_BIN));
      }
    }
  }

  /** Over the rows whose bin in column 0 is at most {@code lastBin}. */
  private static long[] sums(BinnedRows rows, int column, int length, long[] pairs, int lastBin) {
    long[] sums = new long[length + 2]; // With the slot of missing values.
    for (int row = 0; row < ROWS; row++) {
      if (rows.bin(row, 0) <= lastBin) {
        sums[2 * rows.bin(row, column)] += pairs[2 * row];
        sums[2 * rows.bin(row, column) + 1] += pairs[2 * row + 1];
      }
    }
    return Arrays.copyOf(sums, length);
  }

  private static BinLayout layout(int columns, int wideEvery) {
    return layout(
        IntStream.range(0, columns).map(c -> (c + 1) % wideEvery == 0 ? 270 : 256 - c).toArray());
  }

  private static BinLayout layout(int[] bins) {
    return layout(bins, 0);
  }

  private static BinLayout layout(int[] bins, int missingSlots) {
    int columns = bins.length;
    int[] firstSlots = new int[columns + 1];
    Arrays.setAll(firstSlots, c -> c == 0 ? 0 : firstSlots[c - 1] + bins[c - 1] + missingSlots);
    return new BinLayout(
        IntStream.range(0, columns).toArray(),
        firstSlots,
        bins,
        new boolean[columns],
        new float[firstSlots[columns]]);
  }

  private static BinnedRows.Dense randomRows(BinLayout layout, Random random) {
    byte[][] narrow = new byte[layout.columns()][0];
    char[][] wide = new char[layout.columns()][0];
    for (int column = 0; column < layout.columns(); column++) {
      int[] bins = random.ints(ROWS, 0, layout.bins()[column]).toArray();
      if (BinnedRows.Dense.isNarrow(layout, column)) {
        narrow[column] = new byte[ROWS];
        for (int row = 0; row < ROWS; row++) {
          narrow[column][row] = (byte) bins[row];
        }
      } else {
        wide[column] = new String(bins, 0, ROWS).toCharArray();
      }
    }
    return new BinnedRows.Dense(ROWS, narrow, wide);
  }
}
