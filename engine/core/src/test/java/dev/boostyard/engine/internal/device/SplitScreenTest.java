package dev.boostyard.engine.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.VectorSplitScanner.Histogram;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplitScreenTest {
  private static final int COLUMNS = 4;
  private static final int BINS = 70;
  private static final BinLayout LAYOUT =
      new BinLayout(
          IntStream.range(0, COLUMNS).toArray(),
          IntStream.rangeClosed(0, COLUMNS).map(column -> column * (BINS + 1)).toArray(),
          IntStream.range(0, COLUMNS).map(_ -> BINS).toArray(),
          new boolean[COLUMNS],
          new float[COLUMNS * (BINS + 1)]);

  @Test
  void screeningNeverChangesTheSplitAtAnyScale() {
    int splits = 0;
    for (int seed = 0; seed < 3_000; seed++) {
      var random = new Random(seed);
      int outputs = 1 + seed % 3;
      int[][] bins = new int[2 + random.nextInt(200)][];
      for (int row = 0; row < bins.length; row++) {
        bins[row] = random.ints(COLUMNS, 0, BINS + seed % 2).toArray();
        bins[row][COLUMNS - 1] = bins[row][0]; // Ties.
      }
      List<GradientScale> scales = new ArrayList<>();
      List<GradientSum> totals = new ArrayList<>();
      List<Histogram> histograms = new ArrayList<>();
      for (int output = 0; output < outputs; output++) {
        var largest = new Device.Extremes(anySize(random), anySize(random));
        scales.add(GradientScale.covering(largest, (long) bins.length << random.nextInt(24)));
        histograms.add(new Histogram(new long[HistogramLayout.length(LAYOUT.slots())], 0));
        totals.add(fill(histograms.getLast().sums(), bins, largest, scales.getLast(), random));
      }
      var rules =
          new SplitRules(
              random.nextBoolean() ? 0 : anySize(random),
              random.nextInt(4) > 0 ? 0 : anySize(random),
              0,
              random.nextBoolean() ? 0 : anySize(random),
              4,
              64,
              new byte[COLUMNS]);
      var query =
          new SplitQuery(
              0,
              totals,
              totals.stream().map(_ -> SplitQuery.Bounds.NONE).toList(),
              IntStream.range(0, COLUMNS).toArray());
      Optional<Split> expected = scan(rules, scales, query, histograms, Screening.NONE);

      for (Screening screening : List.of(Screening.SPLITS, Screening.COLUMNS_FIRST)) {
        assertThat(scan(rules, scales, query, histograms, screening))
            .as("%s, seed %d", screening, seed)
            .isEqualTo(expected);
      }
      splits += expected.isPresent() ? 1 : 0;
    }
    assertThat(splits).isGreaterThan(1_000);
  }

  private static Optional<Split> scan(
      SplitRules rules,
      List<GradientScale> scales,
      SplitQuery query,
      List<Histogram> histograms,
      Screening screening) {
    if (scales.size() == 1) {
      return new SplitScanner(
              LAYOUT, rules, scales.getFirst(), query, histograms.getFirst().sums(), screening)
          .scan(0, COLUMNS);
    }
    var scanner = new VectorSplitScanner(LAYOUT, rules, scales, query, histograms);
    return (screening == Screening.NONE ? scanner.unscreened() : scanner).scan(0, COLUMNS);
  }

  /** Rows differ in size by up to twelve powers of ten, and may share a large mean. */
  private static GradientSum fill(
      long[] histogram, int[][] bins, Device.Extremes largest, GradientScale scale, Random random) {
    float mean = random.nextFloat();
    int spread = 1 + random.nextInt(40);
    long gradientSum = 0;
    long hessianSum = 0;
    for (int[] row : bins) {
      float size = Math.scalb(1f, -random.nextInt(spread));
      long gradient =
          scale
              .gradient()
              .round(largest.gradient() * size * (mean + (1 - mean) * random.nextFloat(-1, 1)));
      long hessian = scale.hessian().roundKeepingPositive(largest.hessian() * size);
      for (int column = 0; column < COLUMNS; column++) {
        HistogramLayout.add(
            histogram, LAYOUT.firstSlots()[column] + row[column], gradient, hessian);
      }
      gradientSum += gradient;
      hessianSum += hessian;
    }
    return new GradientSum(gradientSum, hessianSum);
  }

  private static float anySize(Random random) {
    return Math.scalb(1 + random.nextFloat(), random.nextInt(-20, 20));
  }
}
